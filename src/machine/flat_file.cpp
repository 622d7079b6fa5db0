#include "machine/flat_file.hpp"

#include "machine/address_range.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace pzsim {
namespace {

enum RecordType : uint8_t { DataRecord, End, SegmentBase, SegmentStart, LinearBase, LinearStart };
// A length, an offset and a type come before a record's data, and a checksum after.
constexpr size_t header_bytes = 4;

std::string_view without_preamble(std::string_view text) {
    return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

uint32_t big_endian(std::string_view bytes) {
    return std::accumulate(bytes.begin(), bytes.end(), 0U,
                           [](uint32_t sum, char byte) { return sum << 8 | uint8_t(byte); });
}

class HexReader {
public:
    explicit HexReader(const std::string& name) : name_(name) {}

    FlatFile read(std::string_view rest) {
        bool has_ended = false;
        while (!rest.empty()) {
            const size_t length = std::min(rest.size() - 1, rest.find_first_of("\r\n")) + 1;
            const std::string_view line = trimmed(rest.substr(0, length));
            rest.remove_prefix(rest.substr(length - 1).starts_with("\r\n") ? length + 1 : length);
            ++line_;
            if (line.empty() || (has_ended && !line.starts_with(':'))) continue;
            if (has_ended) throw refusal("a record follows the end record");
            has_ended = !apply(decode(line));
        }
        if (!has_ended) throw refusal("the file is cut short: it has no end record");
        if (file_.pieces.empty()) throw refusal("the file has no data");
        return std::move(file_);
    }

private:
    Error refusal(std::string_view problem) const {
        return Error{fmt::format("{}:{}: {}; make the file again with 'objcopy -O ihex'", name_, line_, problem)};
    }

    std::string decode(std::string_view line) const {
        std::string record;
        for (size_t at = 1; line.starts_with(':') && at + 2 <= line.size(); at += 2) {
            uint8_t byte = 0;
            const char* const end = line.data() + at + 2;
            if (std::from_chars(end - 2, end, byte, 16).ptr != end) break;
            record += char(byte);
        }
        if (record.empty() || line.size() != 1 + 2 * record.size() ||
            record.size() != header_bytes + uint8_t(record[0]) + 1)
            throw refusal("this is not a whole Intel HEX record");
        if (uint8_t(std::accumulate(record.begin(), record.end(), 0)) != 0) throw refusal("the checksum is wrong");
        return record;
    }

    // Returns false for the end record.
    bool apply(std::string_view record) {
        const std::string_view data = record.substr(header_bytes, uint8_t(record[0]));
        const auto number = [&](size_t bytes) {
            if (data.size() != bytes) throw refusal("this record has the wrong length for its type");
            return big_endian(data);
        };
        switch (uint8_t(record[3])) {
        case DataRecord: add(uint64_t{base_} + big_endian(record.substr(1, 2)), data); break;
        case End: return false;
        case SegmentBase: base_ = number(2) << 4; break;
        case LinearBase: base_ = number(2) << 16; break;
        case SegmentStart: file_.entry = (number(4) >> 16 << 4) + (number(4) & 0xffff); break;
        case LinearStart: file_.entry = number(4); break;
        default: throw refusal("Intel HEX has no record of this type");
        }
        return true;
    }

    void add(uint64_t address, std::string_view data) {
        const auto range = AddressRange::at(address, data.size());
        if (data.empty()) return;
        if (range.end > address_space_bytes) throw refusal("the data ends past 4 GiB");
        auto piece = file_.pieces.upper_bound(Address(range.end - 1));
        if (piece != file_.pieces.begin()) {
            --piece;
            const uint64_t end = piece->first + piece->second.size();
            if (end > address) throw refusal(fmt::format("the data at 0x{:08x} overlaps an earlier record", address));
            if (end == address) return void(piece->second += data);
        }
        constexpr size_t max_pieces = 65536;
        if (file_.pieces.size() == max_pieces) throw refusal(fmt::format("the data has over {} gaps", max_pieces));
        file_.pieces.emplace(Address(address), data);
    }

    const std::string& name_;
    FlatFile file_;
    size_t line_ = 0;
    uint32_t base_ = 0;
};

} // namespace

bool is_intel_hex(std::string_view bytes) {
    return trimmed(without_preamble(bytes)).starts_with(':');
}

FlatFile read_intel_hex(const std::string& name, std::string_view text) {
    return HexReader{name}.read(without_preamble(text));
}

} // namespace pzsim
