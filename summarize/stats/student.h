// Student's t distribution. Degrees of freedom need not be whole; with infinitely many it is the
// normal distribution.
#pragma once

// The probability of a value further from zero than `t`, on either side.
double student_two_sided_p(double t, double degrees_of_freedom);

// The t beyond which lies `two_sided_p` of the distribution: 2.776 for 0.05 and 4.
double student_critical(double two_sided_p, double degrees_of_freedom);
