#pragma once

#include <functional>
#include <memory>

#include "http/address.hpp"
#include "http/message.hpp"

namespace benchgate::http {

/// Called on one of a few threads, where it may block. HEAD requests arrive as GET.
using Handler = std::function<Response(const Request&)>;

/// Serves from its construction to its destruction. Idle and slow clients hold no thread.
class Server {
 public:
  /// Throws InputError if the address cannot be had.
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
