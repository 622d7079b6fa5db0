// The socket and the framing of GDB's remote protocol. It serves one client, on the loopback interface.
#pragma once

#include <pzsim/error.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pzsim::gdb {

// Of the text between '$' and '#'.
constexpr size_t max_packet_bytes = 0x4000;

Error malformed(std::string_view packet, std::string_view why);

// All its functions throw Error once the client has gone, or has sent what GDB would not.
class Connection {
public:
    explicit Connection(uint16_t port);

    uint16_t port() const { return port_; }
    // The next packet without its escapes, if one comes in time. Ctrl-C comes as the packet "\x03".
    std::optional<std::string> receive(int milliseconds);
    void send(std::string_view packet);
    void stop_acknowledging() { acknowledges_ = false; }
    // Waits briefly for the client to hang up first, so that it gets all that was sent.
    void close() noexcept;

private:
    struct Socket {
        int descriptor = -1;

        Socket() = default;
        Socket(const Socket&) = delete;
        Socket& operator=(const Socket&) = delete;
        ~Socket() { close(); }
        void close();
        bool is_ready_within(int milliseconds) const;
    };

    void accept_client();
    std::optional<std::string> take_packet();
    void write(std::string_view bytes) const;

    Socket listener_, client_;
    uint16_t port_ = 0;
    bool acknowledges_ = true;
    std::string received_, last_sent_;
};

// The fields of a packet, from left to right.
class Fields {
public:
    Fields(std::string_view packet, size_t start) : packet_(packet), rest_(packet.substr(start)) {}

    // In hex, up to `separator` or the end.
    uint32_t number(char separator = '\0');
    std::string_view rest() const { return rest_; }
    // The rest, as pairs of hex digits.
    std::string bytes() const;

private:
    std::string_view packet_, rest_;
};

std::string to_hex(std::string_view bytes);

} // namespace pzsim::gdb
