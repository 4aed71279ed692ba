#include "stats/looks.hpp"

#include <initializer_list>
#include <utility>

namespace benchgate::stats {

bool LookSchedule::is_due(int round) const {
  if (round >= max_rounds_) return false;
  for (const int look : {first_look, 6, 8, 11, 15, 20, 26}) {
    if (round == look) return true;
  }
  int look = 32;
  while (look < round) look += look / 4;
  return round == look;
}

double LookSchedule::spend(int round) {
  const double fraction = double(round) / max_rounds_;
  return alpha_ * (fraction - std::exchange(spent_fraction_, fraction));
}

double LookSchedule::spend_rest() {
  return spend(max_rounds_);
}

}  // namespace benchgate::stats
