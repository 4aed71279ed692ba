#pragma once

#include <functional>
#include <memory>

#include "http/address.hpp"
#include "http/message.hpp"

namespace benchgate::http {

/// HEAD requests arrive as GET.
struct Handler {
  /// From the request's head. It must not block.
  std::function<Lane(const Request&)> lane_of;
  /// From an upload's head, before its body is read. Throws a Refusal.
  std::function<void(const Request&)> check_uploader;
  std::function<Response(const Request&)> respond;
};

/// Serves from its construction to its destruction. Idle and slow clients hold no thread.
class Server {
 public:
  /// `body_limit` is for all but uploads. Throws InputError if the address cannot be had.
  Server(const Address& address, std::size_t body_limit, Handler handler);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// With the port that was actually bound.
  Address address() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace benchgate::http
