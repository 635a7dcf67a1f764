// Wily for C++17: owners that free themselves, spans, results and a Driver, over wily.h.
// It needs neither exceptions nor RTTI. MIT OR Apache-2.0.
//
// Each member function is the C function of nearly the same name, whose comment in wily.h gives its units, its
// thread rule and the lifetime of what it returns. Ids and plain structs are those of C. `raw()` gives an owner's
// pointer for any C call, and wily::result_of turns that call's status into a Result.

#ifndef WILY_HPP
#define WILY_HPP

#include "wily/claim.hpp"
#include "wily/debugger.hpp"
#include "wily/driver.hpp"
#include "wily/library.hpp"
#include "wily/planner.hpp"
#include "wily/result.hpp"
#include "wily/thread_pool.hpp"
#include "wily/values.hpp"
#include "wily/world.hpp"

#endif  // WILY_HPP
