#include "analysis/listing.hpp"
#include "analysis/machine_draft.hpp"
#include "machine/loader.hpp"
#include "support/input_file.hpp"

namespace pzsim {

Firmware Firmware::open(const std::filesystem::path& path, const Placement& placement) {
    constexpr size_t largest_kib = 1 << 20;
    Firmware firmware;
    firmware.image_ =
        std::make_shared<ElfImage>(path.string(), read_input_file(path, "an ELF executable", largest_kib), placement);
    return firmware;
}

Firmware Firmware::from_bytes(std::string name, std::span<const uint8_t> bytes, const Placement& placement) {
    Firmware firmware;
    firmware.image_ = std::make_shared<ElfImage>(std::move(name), std::string{bytes.begin(), bytes.end()}, placement);
    return firmware;
}

std::string_view Firmware::core() const {
    return image_->core().name;
}

std::string_view Firmware::default_machine() const {
    return image_->core().default_preset;
}

size_t Firmware::size() const {
    size_t bytes = 0;
    for (const ElfImage::Segment& segment : image_->segments()) bytes += segment.bytes.size();
    return bytes;
}

bool Firmware::has_symbol(std::string_view name) const {
    return image_->find_symbol(name) != nullptr;
}

const Symbol& Firmware::symbol(std::string_view name) const {
    return image_->symbol(name);
}

std::string Firmware::draft_machine() const {
    return draft_machine_file(*image_);
}

void Firmware::disassemble(const MachineConfig& machine, const std::function<void(std::string_view)>& line) const {
    check_core(*machine.spec_, *image_);
    list_code(*machine.spec_, *image_, line);
}

} // namespace pzsim
