#include "analysis/gdb/connection.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <numeric>
#include <system_error>
#include <utility>

namespace pzsim::gdb {
namespace {

constexpr char escape = '}';
constexpr char escaped_bit = 0x20;

std::optional<uint32_t> parse_hex(std::string_view digits) {
    uint32_t value = 0;
    const auto [end, problem] = std::from_chars(digits.begin(), digits.end(), value, 16);
    return problem == std::errc{} && end == digits.end() ? std::optional{value} : std::nullopt;
}

uint8_t checksum(std::string_view text) {
    return uint8_t(std::accumulate(text.begin(), text.end(), 0U));
}

Error dropped() {
    return Error{"the connection to GDB has dropped; end a session with 'detach' or 'kill'"};
}

} // namespace

Error malformed(std::string_view packet, std::string_view why) {
    return Error{fmt::format("the debugger sent a malformed packet, {:?}: {}; connect with GDB's 'target remote'",
                             packet.substr(0, 40), why)};
}

void Connection::Socket::close() {
    if (descriptor >= 0) ::close(std::exchange(descriptor, -1));
}

bool Connection::Socket::is_ready_within(int milliseconds) const {
    pollfd request{descriptor, POLLIN, 0};
    return poll(&request, 1, milliseconds) > 0;
}

Connection::Connection(uint16_t port) {
    sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    const int on = 1;
    const int listener = listener_.descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(listener, generic, size) != 0 || listen(listener, 1) != 0 || getsockname(listener, generic, &size) != 0) {
        throw Error{fmt::format("can't wait for GDB on port {} ({}); give another port, or 0 for any that is free",
                                port, std::generic_category().message(errno))};
    }
    port_ = ntohs(address.sin_port);
}

void Connection::accept_client() {
    client_.descriptor = accept4(listener_.descriptor, nullptr, nullptr, SOCK_CLOEXEC);
    if (client_.descriptor < 0) throw dropped();
    listener_.close();
    const int on = 1;
    const timeval patience{10, 0}; // with a client that has stopped reading
    setsockopt(client_.descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(client_.descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
}

std::optional<std::string> Connection::receive(int milliseconds) {
    if (client_.descriptor < 0) {
        if (listener_.is_ready_within(milliseconds)) accept_client();
        return std::nullopt;
    }
    if (std::optional<std::string> packet = take_packet()) return packet;
    if (!client_.is_ready_within(milliseconds)) return std::nullopt;
    std::array<char, 4096> piece{};
    const ssize_t count = recv(client_.descriptor, piece.data(), piece.size(), 0);
    if (count <= 0) throw dropped();
    received_.append(piece.data(), size_t(count));
    return take_packet();
}

// TCP damages nothing, so a wrong byte means another kind of client, such as a web page that tries this port.
std::optional<std::string> Connection::take_packet() {
    while (!received_.empty() && received_.front() != '$') {
        const char letter = received_.front();
        if (letter != '+' && letter != '-' && letter != '\x03')
            throw malformed(received_, "it does not start with '$'");
        received_.erase(0, 1);
        if (letter == '-') write(last_sent_);
        if (letter == '\x03') return std::string{letter};
    }
    const size_t end = std::min(received_.find('#'), received_.size());
    if (end > max_packet_bytes + 1) throw malformed(received_, "it is too long");
    if (received_.size() < end + 3) return std::nullopt;

    const std::string_view frame = std::string_view{received_}.substr(0, end + 3), text = frame.substr(1, end - 1);
    if (parse_hex(frame.substr(end + 1)) != checksum(text)) throw malformed(frame, "its checksum is wrong");
    std::string packet;
    for (size_t at = 0; at < text.size(); ++at)
        packet += text[at] == escape && at + 1 < text.size() ? char(text[++at] ^ escaped_bit) : text[at];
    received_.erase(0, frame.size());
    if (acknowledges_) write("+");
    return packet;
}

void Connection::send(std::string_view packet) {
    std::string text;
    for (const char letter : packet) {
        const bool is_special = letter == '$' || letter == '#' || letter == '*' || letter == escape;
        text += is_special ? std::string{escape, char(letter ^ escaped_bit)} : std::string{letter};
    }
    write(last_sent_ = fmt::format("${}#{:02x}", text, checksum(text)));
}

void Connection::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::send(client_.descriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count <= 0) throw dropped();
        bytes.remove_prefix(size_t(count));
    }
}

void Connection::close() noexcept {
    constexpr int most_reads = 4;
    std::array<char, 64> ignored{};
    for (int n = 0; n < most_reads && client_.descriptor >= 0 && client_.is_ready_within(200); ++n)
        if (recv(client_.descriptor, ignored.data(), ignored.size(), 0) <= 0) break;
    client_.close();
}

uint32_t Fields::number(char separator) {
    const size_t end = separator == '\0' ? rest_.size() : std::min(rest_.find(separator), rest_.size());
    const std::optional<uint32_t> value = parse_hex(rest_.substr(0, end));
    if (!value) throw malformed(packet_, "a 32-bit number in hex is missing");
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    return *value;
}

std::string Fields::bytes() const {
    std::string bytes;
    for (size_t at = 0; at < rest_.size(); at += 2) {
        const std::optional<uint32_t> byte = parse_hex(rest_.substr(at, 2));
        if (!byte || at + 1 == rest_.size()) throw malformed(packet_, "its data is not pairs of hex digits");
        bytes += char(*byte);
    }
    return bytes;
}

std::string to_hex(std::string_view bytes) {
    std::string text;
    for (const char byte : bytes) text += fmt::format("{:02x}", uint8_t(byte));
    return text;
}

} // namespace pzsim::gdb
