// What the C++ tests share. It comes first in each, so wily.hpp is compiled after Unreal's macros.

#pragma once

#include <cstdio>
#include <cstdlib>

#define check(condition) not_for_wily
#define checkf(condition, ...) not_for_wily
#define verify(condition) not_for_wily
#define ensure(condition) not_for_wily
#define TEXT(literal) not_for_wily
#define PI not_for_wily
#define IN not_for_wily
#define OUT not_for_wily
#define INDEX_NONE not_for_wily
#define FORCEINLINE not_for_wily

#include <wily.hpp>

#define EXPECT(condition) \
    ((condition) ? void() \
                 : (std::fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__, #condition), std::abort()))

template <class T>
bool is_refused(const wily::Result<T>& result, WilyStatus status, std::string_view cause) {
    return !result.ok() && result.error().status == status && result.error().message.find(cause) != std::string::npos;
}
