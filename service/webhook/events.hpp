#pragma once

#include <optional>
#include <string>

#include "jobs/queue.hpp"

namespace benchgate {

struct Outcome {
  std::string message;
  std::optional<store::Id> job;
};

/// Stores the work that an event asks for. Throws InputError if the payload lacks what its event must have.
using EventHandler = Outcome (*)(const Json& payload, store::Database& database, Queue& queue);

/// Null for an event of no interest.
EventHandler handler_for(const std::string& event);

}  // namespace benchgate
