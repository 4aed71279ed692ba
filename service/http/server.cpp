#include "http/server.hpp"

#include <list>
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
#include <boost/beast/http.hpp>
#include <malloc.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include "core/util/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"
#include "http/transfer.hpp"

namespace benchgate::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using Parser = beast::http::request_parser<beast::http::string_body>;

constexpr std::size_t handler_threads = 4;
/// A query may hold a benchmark's whole name, escaped.
constexpr std::uint32_t header_limit = 32'768;
constexpr auto idle_patience = std::chrono::seconds(60);
/// For a request or an answer, with another second for each 64 KiB that has moved.
constexpr auto patience = std::chrono::seconds(10);
/// Bodies arrive before their signatures can be checked, so the large ones share this much memory.
constexpr std::size_t body_budget = 40'000'000;
/// Uploads with a token wait for their turn within this much. One is always let in.
constexpr std::size_t upload_budget = 100'000'000;
constexpr std::size_t small_body = 131'072;

using Clock = std::chrono::steady_clock;

Clock::time_point deadline_for(Clock::time_point start, std::size_t bytes) {
  return start + patience + std::chrono::seconds(bytes / 65'536);
}

/// The rest of the descriptors are for the database and for child processes.
std::size_t most_clients() {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  return std::clamp<rlim_t>(files.rlim_cur - files.rlim_cur / 4, 1, 1500);
}

std::string to_text(beast::string_view view) {
  return {view.data(), view.size()};
}

/// Throws a Refusal.
Request head_of(const Parser::value_type& message) {
  Request request{.method =
                      message.method() == beast::http::verb::head ? "GET" : to_text(message.method_string())};
  for (const auto& field : message)
    request.headers[lower_case(to_text(field.name_string()))] = to_text(field.value());
  parse_target(to_text(message.target()), request);
  return request;
}

/// Turns whatever it throws into an answer.
std::optional<Response> guarded(const std::function<std::optional<Response>()>& work) {
  try {
    return work();
  } catch (const Refusal& refusal) {
    return refusal.response();
  } catch (const std::exception& error) {
    spdlog::error("a request failed: {}", error.what());
    return Refusal(500, "the server failed; its log says why").response();
  }
}

/// `body` must outlive it.
beast::http::response<beast::http::span_body<const char>> to_message(const Response& response,
                                                                     const std::string& body, bool keep_alive,
                                                                     bool with_body) {
  beast::http::response<beast::http::span_body<const char>> message;
  message.result(static_cast<unsigned>(response.status));
  message.set("Content-Type", response.content_type);
  message.set("X-Content-Type-Options", "nosniff");
  message.set("Cache-Control", "no-store");
  for (const auto& [name, value] : response.headers) message.set(name, value);
  message.keep_alive(keep_alive);
  if (response.status != 304) message.content_length(body.size());
  if (with_body) message.body() = {body.data(), body.size()};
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

/// A connection. Only the one thread that does all the networking touches it.
struct Client : std::enable_shared_from_this<Client> {
  explicit Client(tcp::socket connected) : socket(std::move(connected)), timer(socket.get_executor()) {}

  /// Past the deadline reads end, so that the client can still be told why. A write is cancelled.
  void expire_at(Clock::time_point deadline) {
    timer.expires_at(deadline);
    timer.async_wait([weak = weak_from_this()](beast::error_code error) {
      const auto self = weak.lock();
      if (error || !self || self->timer.expiry() > Clock::now()) return;
      self->is_overdue = true;
      ::shutdown(self->socket.native_handle(), SHUT_RD);
      self->interrupt();
    });
  }

  void interrupt() {
    if (socket.is_open()) socket.cancel();
  }

  tcp::socket socket;
  asio::steady_timer timer;
  beast::flat_buffer buffer;
  Clock::time_point active_at = Clock::now();
  Request request;
  Lane lane = Lane::read;
  std::size_t body_bytes = 0;
  /// What its upload has of their budget.
  std::size_t upload_bytes = 0;
  bool is_overdue = false;
  bool is_shed = false;
  bool is_being_answered = false;
};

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
    for (asio::thread_pool& pool : pools_) pool.join();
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

  asio::thread_pool& pool_of(Lane lane) { return pools_.at(static_cast<std::size_t>(lane)); }

  asio::awaitable<Response> handle(const Client& client) const {
    Response response = guarded([&] {
                          return apply_etag_and_gzip(client.request, handler_.respond(client.request));
                        }).value();
    // The allocator would keep what a large report took.
    if (client.lane >= Lane::large_read) ::malloc_trim(0);
    co_return response;
  }

  asio::awaitable<std::optional<Response>> check_uploader(const Client& client) const {
    co_return guarded([&] {
      handler_.check_uploader(client.request);
      return std::nullopt;
    });
  }

  /// Decides from its head whether a request's body is read.
  asio::awaitable<std::optional<Response>> admit(Client& client, Parser& parser) {
    std::optional<Response> refusal = guarded([&] {
      client.request = head_of(parser.get());
      client.lane = handler_.lane_of(client.request);
      return std::nullopt;
    });
    const std::size_t length = parser.content_length().value_or(parser.chunked() ? limits::upload_bytes : 0);
    if (refusal || length <= small_body) co_return refusal;
    const std::size_t limit = client.lane == Lane::upload ? limits::upload_bytes : body_limit_;
    parser.body_limit(limit);
    if (!parser.chunked() && length > limit) co_return refusal_for(beast::http::error::body_limit, limit);
    if (client.lane != Lane::upload) co_return std::nullopt;
    refusal = co_await asio::co_spawn(pool_of(Lane::status), check_uploader(client), asio::use_awaitable);
    if (refusal) co_return refusal;
    if (upload_bytes_ > 0 && upload_bytes_ + length > upload_budget)
      co_return Refusal(429, "too many large uploads are arriving at once", retry_soon_).response();
    upload_bytes_ += client.upload_bytes = length;
    co_return std::nullopt;
  }

  void release_body(Client& client) {
    std::string().swap(client.request.body);
    account_for(client, 0);
    upload_bytes_ -= std::exchange(client.upload_bytes, 0);
  }

  /// Those who read one large answer at the same time share one copy.
  std::shared_ptr<const std::string> take_body(Response& response) {
    const bool is_shared = response.body.size() > small_body && response.headers.contains("ETag");
    auto body = std::make_shared<const std::string>(std::move(response.body));
    if (!is_shared) return body;
    std::erase_if(bodies_, [](const auto& entry) { return entry.second.expired(); });
    return bodies_.try_emplace({response.headers.at("ETag"), body->size()}, body).first->second.lock();
  }

  /// Idle connections must not be able to keep new ones out.
  void make_room() {
    if (clients_.size() < most_clients_) return;
    const auto rank = [](const auto& client) {
      return std::pair(client->is_being_answered || !client->socket.is_open(), client->active_at);
    };
    (*std::ranges::min_element(clients_, {}, rank))->socket.close();
  }

  void account_for(Client& client, std::size_t body_bytes) {
    held_bytes_ += body_bytes - std::exchange(client.body_bytes, body_bytes);
  }

  void shed_largest_body() {
    const auto rank = [](const auto& client) { return client->is_being_answered ? 0 : client->body_bytes; };
    const auto& largest = *std::ranges::max_element(clients_, {}, rank);
    if (rank(largest) <= small_body) return;
    largest->is_shed = largest->is_overdue = true;
    // Only its read is ended, so that the rest of its body can still be drained.
    largest->interrupt();
  }

  /// Returns a refusal if the request is bad. Throws if the client has gone.
  asio::awaitable<std::optional<Response>> read_request(Client& client, Parser& parser) {
    const auto started = client.active_at = Clock::now();
    beast::error_code error;
    auto noting_errors = asio::redirect_error(asio::use_awaitable, error);
    client.expire_at(deadline_for(started, 0));
    client.buffer.reserve(16'384);
    co_await beast::http::async_read_header(client.socket, client.buffer, parser, noting_errors);
    if (!error) {
      if (auto refusal = co_await admit(client, parser)) co_return refusal;
    }
    if (!error && parser.get()["Expect"] == "100-continue") {
      constexpr std::string_view go_ahead = "HTTP/1.1 100 Continue\r\n\r\n";
      co_await asio::async_write(client.socket, asio::buffer(go_ahead.data(), go_ahead.size()),
                                 asio::use_awaitable);
    }
    while (!error && !client.is_overdue && !parser.is_done()) {
      co_await beast::http::async_read_some(client.socket, client.buffer, parser, noting_errors);
      const std::size_t arrived = parser.get().body().size();
      if (client.upload_bytes == 0) account_for(client, arrived);
      if (!parser.is_done() && !client.is_overdue)
        client.expire_at(std::min(deadline_for(started, arrived), Clock::now() + patience));
      if (held_bytes_ > body_budget) shed_largest_body();
    }
    if (client.is_shed)
      co_return Refusal(429, "too many large requests are arriving at once", retry_soon_).response();
    if (client.is_overdue) co_return Refusal(408, "the request arrived too slowly").response();
    if (!error) co_return std::nullopt;
    if (auto refusal = refusal_for(error, client.upload_bytes > 0 ? limits::upload_bytes : body_limit_))
      co_return refusal;
    throw boost::system::system_error(error);
  }

  /// Returns whether the connection stays open.
  asio::awaitable<bool> exchange(Client& client) {
    client.expire_at(Clock::now() + idle_patience);
    if (client.buffer.size() == 0) {
      const std::size_t first =
          co_await client.socket.async_read_some(client.buffer.prepare(1024), asio::use_awaitable);
      client.buffer.commit(first);
    }
    Parser parser;
    parser.header_limit(header_limit);
    // The limit depends on the head, so it is set after that.
    parser.body_limit(UINT64_MAX);
    parser.eager(true);
    std::optional<Response> response = co_await read_request(client, parser);
    const bool keep_alive = !response && parser.keep_alive();
    if (!response) {
      client.expire_at(Clock::time_point::max());
      client.is_being_answered = true;
      client.request.body = std::move(parser.get().body());
      response = co_await asio::co_spawn(pool_of(client.lane), handle(client), asio::use_awaitable);
      client.is_being_answered = false;
    }
    std::string().swap(parser.get().body());
    release_body(client);
    const auto body = take_body(*response);
    auto message = to_message(*response, *body, keep_alive, parser.get().method() != beast::http::verb::head);
    client.expire_at(deadline_for(Clock::now(), message.body().size()));
    co_await beast::http::async_write(client.socket, message, asio::use_awaitable);
    co_return keep_alive;
  }

  asio::awaitable<void> converse(tcp::socket socket) {
    make_room();
    const auto place = clients_.insert(clients_.end(), std::make_shared<Client>(std::move(socket)));
    Client& client = **place;
    try {
      client.socket.set_option(tcp::no_delay(true));
      for (bool is_open = true; is_open;) is_open = co_await exchange(client);
      // Closing with unread data would reset the connection before the client had read the answer.
      client.socket.shutdown(tcp::socket::shutdown_send);
      client.expire_at(Clock::now() + std::chrono::seconds(2));
      client.buffer.clear();
      client.is_overdue = false;
      while (!client.is_overdue)
        co_await client.socket.async_read_some(client.buffer.prepare(16'384), asio::use_awaitable);
    } catch (const std::exception& error) {
      spdlog::debug("a connection ended: {}", error.what());
    }
    release_body(client);
    clients_.erase(place);
  }

  std::size_t body_limit_;
  Handler handler_;
  asio::io_context io_;
  tcp::acceptor acceptor_;
  Address address_;
  const Fields retry_soon_{{"Retry-After", "5"}};
  std::size_t most_clients_ = most_clients();
  std::list<std::shared_ptr<Client>> clients_;
  std::size_t held_bytes_ = 0;
  std::size_t upload_bytes_ = 0;
  std::map<std::pair<std::string, std::size_t>, std::weak_ptr<const std::string>> bodies_;
  /// For each Lane.
  std::array<asio::thread_pool, 5> pools_{asio::thread_pool(1), asio::thread_pool(handler_threads),
                                          asio::thread_pool(handler_threads), asio::thread_pool(1),
                                          asio::thread_pool(1)};
  std::thread thread_;
};

Server::Server(const Address& address, std::size_t body_limit, Handler handler) {
  // Left to itself, the allocator comes to keep freed blocks of up to 32 MiB.
  ::mallopt(M_MMAP_THRESHOLD, limits::mebibyte);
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
