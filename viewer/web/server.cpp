#include "viewer/web/server.hpp"

#include <utility>  // Boost 1.74 forgets it.

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

#include <deque>
#include <thread>

#include "viewer/base/failure.hpp"
#include "viewer/live/remote.hpp"
#include "viewer/live/web_address.hpp"
#include "viewer/web/browser_screen.hpp"
#include "viewer/web/page.hpp"

namespace cuscope::web {
namespace {

using namespace std::chrono_literals;
namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using asio::ip::tcp;
using beast::error_code;

constexpr std::size_t mostBrowsers = 16;
constexpr std::size_t mostRequests = 64;  ///< That have yet to show a token.
constexpr std::uint32_t longestRequest = 32 << 10;
constexpr auto requestTimeout = 10s;
constexpr auto answerTimeout = 30s;
constexpr std::size_t mostFramesWaiting = 32;
constexpr int mostMessagesInASecond = 2000;

class Connection;

/// What the connections share. It is used only on the server's thread.
struct Site {
    Access access;
    BrowserScreen& screen;
    live::Listener* listener;
    std::deque<std::weak_ptr<Connection>> requests;
    std::size_t browsers = 0;
};

/// One request, which is answered or becomes a page's WebSocket. It lives while some operation of its own is under way.
class Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(tcp::socket socket, Site& site)
        : site_(site), stream_(std::move(socket)), timer_(stream_.get_executor()) {}

    void start() {
        parser_.header_limit(longestRequest);
        closeAfter(requestTimeout);
        http::async_read(stream_.next_layer(), buffer_, parser_, then(&Connection::answer));
    }

    bool isBrowser() const { return isCounted_; }

    void close() {
        error_code ignored;
        stream_.next_layer().close(ignored);  // NOLINT(bugprone-unused-return-value): it is `ignored`.
        timer_.cancel();
        if (page_ != 0) site_.screen.disconnect(std::exchange(page_, 0));
        if (std::exchange(isCounted_, false)) --site_.browsers;
    }

private:
    /// A handler that goes on with `next`, or closes the connection if the operation failed.
    struct Then {
        std::shared_ptr<Connection> self;
        void (Connection::*next)();

        void operator()(error_code error, std::size_t = 0) const {
            if (error == websocket::error::message_too_big) return self->drop("a message was too long");
            if (error) return self->close();
            (*self.*next)();
        }
    };
    Then then(void (Connection::*next)()) { return {shared_from_this(), next}; }

    void drop(const std::string& reason) {
        if (page_ != 0) viewer::report("dropped a browser: " + reason);
        close();
    }

    void closeAfter(Clock::duration time) {
        timer_.expires_after(time);
        timer_.async_wait([self = shared_from_this()](error_code cancelled) {
            if (!cancelled) self->drop("it has stopped answering");
        });
    }

    std::string_view header(const char* name) const {
        const auto value = parser_.get()[name];
        return {value.data(), value.size()};
    }

    void answer() {
        const auto& request = parser_.get();
        Credentials credentials{{request.target().data(), request.target().size()},
                                header("Host"),
                                header("Origin"),
                                header("X-Forwarded-Host")};
        for (const char* name : {"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Prefix"})
            credentials.isForwarded |= !header(name).empty();

        if (const auto refusal = site_.access.refusalOf(credentials)) return respond(http::status::forbidden, *refusal);
        if (request.method() != http::verb::get)
            return respond(http::status::method_not_allowed, "Only GET is served.");
        if (header("Upgrade") == live::upgradeName) return admitProgram();
        if (site_.browsers == mostBrowsers)
            return respond(http::status::service_unavailable, "The viewer has all the browsers that it takes.");
        if (!websocket::is_upgrade(request)) return respond(http::status::ok, page());

        isCounted_ = true;
        ++site_.browsers;
        stream_.set_option(websocket::stream_base::timeout{requestTimeout, 2 * answerTimeout, true});
        stream_.read_message_max(longestMessage);
        stream_.auto_fragment(false);
        stream_.binary(true);
        stream_.async_accept(request, then(&Connection::join));
    }

    /// The program sends nothing more until it has the answer, so no byte of its is left in the buffer.
    void admitProgram() {
        if (site_.listener == nullptr)
            return respond(http::status::service_unavailable, "The viewer takes no live sources without --listen.");
        response_.result(http::status::switching_protocols);
        response_.set("Connection", "Upgrade");
        response_.set("Upgrade", std::string(live::upgradeName));
        http::async_write(stream_.next_layer(), response_, then(&Connection::handOver));
    }

    void handOver() {
        try {
            stream_.next_layer().native_non_blocking(false);
            site_.listener->adopt(
                live::Descriptor(static_cast<live::Descriptor::Number>(stream_.next_layer().release())));
        } catch (const std::exception& error) {
            viewer::report(std::string("dropped a program: ") + error.what());
        }
        close();
    }

    void respond(http::status status, std::string_view body) {
        response_.result(status);
        response_.set("Content-Type", status == http::status::ok ? "text/html; charset=utf-8" : "text/plain");
        response_.set("Content-Security-Policy",
                      "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
                      "connect-src 'self'");
        response_.set("Cache-Control", "no-store");
        response_.set("Referrer-Policy", "no-referrer");
        response_.set("X-Content-Type-Options", "nosniff");
        response_.keep_alive(false);
        response_.body() = body;
        response_.prepare_payload();
        http::async_write(stream_.next_layer(), response_, then(&Connection::close));
    }

    void join() {
        if (!isCounted_) return;
        timer_.cancel();
        buffer_.clear();
        page_ = site_.screen.connect([weak = weak_from_this(), executor = stream_.get_executor()](std::string frame) {
            asio::post(executor, [weak, frame = std::move(frame)]() mutable {
                if (const std::shared_ptr<Connection> self = weak.lock()) self->send(std::move(frame));
            });
        });
        read();
    }

    void read() { stream_.async_read(buffer_, then(&Connection::deliver)); }

    void deliver() {
        if (Clock::now() - secondBegun_ >= 1s) {
            secondBegun_ = Clock::now();
            messagesInSecond_ = 0;
        }
        if (++messagesInSecond_ > mostMessagesInASecond) return drop("it sent too many messages in a second");
        try {
            Message message = parseMessage({static_cast<const char*>(buffer_.data().data()), buffer_.size()});
            if (std::holds_alternative<Drawn>(message) || std::holds_alternative<Lost>(message)) {
                timer_.cancel();
                owesAnswer_ = false;
            }
            site_.screen.receive(page_, std::move(message));
        } catch (const InputError& error) {
            return drop(std::string("it sent a bad message: ") + error.what());
        }
        buffer_.clear();
        read();
    }

    void send(std::string frame) {
        if (page_ == 0) return;
        if (frames_.size() == mostFramesWaiting) return drop("it does not read its frames");
        if (!std::exchange(owesAnswer_, true)) closeAfter(answerTimeout);
        frames_.push_back(std::move(frame));
        if (frames_.size() == 1) write();
    }

    void write() { stream_.async_write(asio::buffer(frames_.front()), then(&Connection::writeNext)); }

    void writeNext() {
        frames_.pop_front();
        if (!frames_.empty()) write();
    }

    Site& site_;
    websocket::stream<tcp::socket, false> stream_;
    asio::steady_timer timer_;
    beast::flat_buffer buffer_;
    http::request_parser<http::empty_body> parser_;
    http::response<http::string_body> response_;

    bool isCounted_ = false;
    BrowserScreen::PageId page_ = 0;
    std::deque<std::string> frames_;
    bool owesAnswer_ = false;
    Time secondBegun_;
    int messagesInSecond_ = 0;
};

}  // namespace

struct Server::State {
    explicit State(Site shared) : site(std::move(shared)) {}

    void accept() {
        acceptor.async_accept([this](error_code error, tcp::socket socket) {
            if (!error) {
                admit(std::move(socket));
                return accept();
            }
            // Out of descriptors. Those who wait are still there once others have gone.
            pause.expires_after(200ms);
            pause.async_wait([this](error_code) { accept(); });
        });
    }

    /// The oldest request makes way, so that idle connections cannot keep the user out.
    void admit(tcp::socket socket) {
        std::erase_if(site.requests, [](const auto& weak) { return weak.expired() || weak.lock()->isBrowser(); });
        if (site.requests.size() == mostRequests) {
            site.requests.front().lock()->close();
            site.requests.pop_front();
        }
        error_code ignored;
        socket.set_option(tcp::no_delay(true), ignored);  // NOLINT(bugprone-unused-return-value): it is `ignored`.
        const auto connection = std::make_shared<Connection>(std::move(socket), site);
        site.requests.push_back(connection);
        connection->start();
    }

    Site site;
    asio::io_context context{1};
    tcp::acceptor acceptor{context};
    asio::steady_timer pause{context};
    std::thread thread;
};

Server::Server(live::Descriptor socket, Access access, BrowserScreen& screen, live::Listener* listener)
    : state_(std::make_unique<State>(Site{std::move(access), screen, listener})) {
    const tcp protocol = live::Endpoint(socket).isIpv6() ? tcp::v6() : tcp::v4();
    state_->acceptor.assign(protocol, socket.release());
    state_->accept();
    state_->thread = std::thread([this] { state_->context.run(); });
}

Server::~Server() {
    state_->context.stop();
    state_->thread.join();
}

}  // namespace cuscope::web
