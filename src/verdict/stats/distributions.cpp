#include "verdict/stats/distributions.hpp"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace benchgate::stats {

double critical_t(double alpha, double degrees_of_freedom) {
  using DoublesOnly = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const boost::math::students_t_distribution<double, DoublesOnly> distribution(degrees_of_freedom);
  return boost::math::quantile(boost::math::complement(distribution, alpha / 2));
}

double critical_z(double alpha) {
  return boost::math::quantile(boost::math::complement(boost::math::normal(), alpha / 2));
}

}  // namespace benchgate::stats
