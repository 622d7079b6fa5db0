// The settings of a machine file and of --set, by dotted key. It knows their types and origins, not their meanings.
#pragma once

#include <pzsim/pzsim.hpp>

namespace pzsim {

class SettingReader {
public:
    SettingReader(std::string_view toml_text, const std::string& file_name);

    void override_with(std::string_view assignment);

    // Without a default the setting is required. A number may be written as text, such as "0x100" or "16 KiB".
    int64_t number(const std::string& key, std::optional<int64_t> fallback, int64_t least, int64_t most);
    bool flag(const std::string& key, bool fallback);
    std::string text(const std::string& key, std::optional<std::string> fallback);
    // The position in `options`.
    size_t choice(const std::string& key, const std::vector<std::string_view>& options, size_t fallback = 0);
    // The NAMEs of the tables [PREFIX.NAME].
    std::vector<std::string> tables_under(const std::string& prefix) const;

    // An error that starts with the place where the key was set.
    Error refusal(const std::string& key, std::string_view problem) const;
    // Of two settings that disagree, the one that was set later.
    const std::string& later_of(const std::string& first, const std::string& second) const;
    // Refuses any key that nothing asked for, and returns the value of all that were.
    std::map<std::string, Setting> finish();

private:
    struct Given {
        Setting value;
        std::string origin;
        size_t order;
    };

    template <class TomlTable>
    void add_table(const TomlTable& table, const std::string& prefix);
    const Setting* find(const std::string& key, bool required) const;

    std::string file_name_;
    std::map<std::string, Given> given_;
    std::map<std::string, Setting> resolved_;
    size_t next_order_ = 1U << 20; // after every line of the file
};

} // namespace pzsim
