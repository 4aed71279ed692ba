#include "http/server.hpp"

#include <array>
#include <thread>
#include <utility>  // Boost 1.74's coroutines need it, and do not include it.

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>
#include <spdlog/spdlog.h>

#include "model/error.hpp"
#include "model/text.hpp"

namespace benchgate::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using Parser = beast::http::request_parser<beast::http::string_body>;

constexpr std::size_t handler_threads = 4;
/// A query may hold a benchmark's whole name, escaped.
constexpr std::uint32_t header_limit = 32'768;
constexpr auto patience = std::chrono::seconds(30);

std::string to_text(beast::string_view view) {
  return {view.data(), view.size()};
}

Response answer(const Handler& handler, Parser::value_type& message) {
  try {
    const bool is_head = message.method() == beast::http::verb::head;
    Request request{.method = is_head ? "GET" : to_text(message.method_string()),
                    .body = std::move(message.body())};
    for (const auto& field : message)
      request.headers[lower_case(to_text(field.name_string()))] = to_text(field.value());
    parse_target(to_text(message.target()), request);
    return handler(request);
  } catch (const Refusal& refusal) {
    return refusal.response();
  } catch (const std::exception& error) {
    spdlog::error("a request failed: {}", error.what());
    return Refusal(500, "the server failed; its log says why").response();
  }
}

beast::http::response<beast::http::string_body> to_message(Response response, bool keep_alive,
                                                           bool with_body) {
  beast::http::response<beast::http::string_body> message;
  message.result(static_cast<unsigned>(response.status));
  message.set("Content-Type", response.content_type);
  message.set("X-Content-Type-Options", "nosniff");
  message.set("Cache-Control", "no-store");
  for (const auto& [name, value] : response.headers) message.set(name, value);
  message.keep_alive(keep_alive);
  message.content_length(response.body.size());
  if (with_body) message.body() = std::move(response.body);
  return message;
}

/// Nothing when the client has gone, or gone quiet.
std::optional<Response> refusal_for(beast::error_code code, std::size_t body_limit) {
  using beast::http::error;
  if (code == error::body_limit) {
    return Refusal(413, fmt::format("the body is larger than the limit of {} MB", body_limit / 1'000'000))
        .response();
  }
  if (code == error::header_limit)
    return Refusal(431, "the headers are larger than the limit of 32 KiB").response();
  const bool is_malformed = code.category() == make_error_code(error::bad_method).category() &&
                            code != error::end_of_stream && code != error::partial_message;
  return is_malformed ? std::optional(Refusal(400, "not a valid HTTP request").response()) : std::nullopt;
}

}  // namespace

class Server::State {
 public:
  State(const Address& address, std::size_t body_limit, Handler handler)
      : body_limit_(body_limit),
        handler_(std::move(handler)),
        acceptor_(io_, {asio::ip::make_address(address.host == "localhost" ? "127.0.0.1" : address.host),
                        address.port}),
        address_{address.host, acceptor_.local_endpoint().port()} {
    asio::co_spawn(io_, accept(), asio::detached);
    thread_ = std::thread([this] { io_.run(); });
  }

  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    io_.stop();
    thread_.join();
    pool_.join();
  }

  const Address& address() const { return address_; }

 private:
  asio::awaitable<void> accept() {
    while (true) {
      beast::error_code error;
      tcp::socket socket = co_await acceptor_.async_accept(asio::redirect_error(asio::use_awaitable, error));
      if (!error) {
        asio::co_spawn(io_, converse(std::move(socket)), asio::detached);
        continue;
      }
      // Most likely out of descriptors, which only time can cure.
      asio::steady_timer pause(io_, std::chrono::milliseconds(100));
      co_await pause.async_wait(asio::use_awaitable);
    }
  }

  asio::awaitable<Response> handle(Parser::value_type& message) { co_return answer(handler_, message); }

  /// A failed write throws, which ends the conversation and nothing else.
  asio::awaitable<void> converse(tcp::socket socket) {
    socket.set_option(tcp::no_delay(true));
    beast::tcp_stream stream(std::move(socket));
    beast::flat_buffer buffer;
    for (bool keep_alive = true; keep_alive;) {
      Parser parser;
      parser.header_limit(header_limit);
      parser.body_limit(body_limit_);
      beast::error_code error;
      auto noting_errors = asio::redirect_error(asio::use_awaitable, error);
      stream.expires_after(patience);
      co_await beast::http::async_read_header(stream, buffer, parser, noting_errors);
      if (!error && parser.get()["Expect"] == "100-continue") {
        constexpr std::string_view go_ahead = "HTTP/1.1 100 Continue\r\n\r\n";
        co_await asio::async_write(stream, asio::buffer(go_ahead.data(), go_ahead.size()),
                                   asio::use_awaitable);
      }
      if (!error) co_await beast::http::async_read(stream, buffer, parser, noting_errors);

      std::optional<Response> response;
      if (error) {
        response = refusal_for(error, body_limit_);
      } else {
        response = co_await asio::co_spawn(pool_, handle(parser.get()), asio::use_awaitable);
      }
      if (!response) co_return;
      keep_alive = !error && parser.keep_alive();
      auto message =
          to_message(std::move(*response), keep_alive, parser.get().method() != beast::http::verb::head);
      stream.expires_after(patience);
      co_await beast::http::async_write(stream, message, asio::use_awaitable);
    }
    // Closing with unread data would reset the connection before the client had read the answer.
    stream.socket().shutdown(tcp::socket::shutdown_send);
    stream.expires_after(std::chrono::seconds(2));
    buffer.clear();
    while (true) co_await stream.async_read_some(buffer.prepare(65'536), asio::use_awaitable);
  }

  std::size_t body_limit_;
  Handler handler_;
  asio::io_context io_;
  tcp::acceptor acceptor_;
  Address address_;
  asio::thread_pool pool_{handler_threads};
  std::thread thread_;
};

Server::Server(const Address& address, std::size_t body_limit, Handler handler) {
  try {
    state_ = std::make_unique<State>(address, body_limit, std::move(handler));
  } catch (const boost::system::system_error& error) {
    throw InputError(fmt::format("cannot listen on {}: {}; choose another address", address.text(),
                                 error.code().message()));
  }
}

Server::~Server() = default;

Address Server::address() const {
  return state_->address();
}

}  // namespace benchgate::http
