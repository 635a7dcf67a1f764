// Errors as values, and the few shapes that C calls come in.

#ifndef WILY_RESULT_HPP
#define WILY_RESULT_HPP

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "values.hpp"

namespace wily {

/// Why a call failed.
struct Error {
    WilyStatus status = WILY_OK;
    std::string message;
};

/// A value, or the error that stands in its place. It converts to true if the call succeeded, but for a
/// `Result<bool>`, where that would be mistaken for the answer: ask that for `ok()` or `value()`.
template <class T = void>
class Result;

template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Error error) : error_(std::move(error)) {}

    bool ok() const { return error_.status == WILY_OK; }
    explicit operator bool() const { return ok(); }
    const Error& error() const { return error_; }

    /// For a call that must succeed: if it did not, this prints why and aborts.
    void value() const {
        if (*this) return;
        std::fprintf(stderr, "wily: %s\n", error_.message.c_str());
        std::abort();
    }

private:
    Error error_;
};

template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(Error error) : outcome_(std::move(error)) {}

    bool ok() const { return value_.has_value(); }
    template <class Held = T, class = std::enable_if_t<!std::is_same_v<Held, bool>>>
    explicit operator bool() const {
        return ok();
    }
    const Error& error() const { return outcome_.error(); }

    /// If the call failed, this prints why and aborts.
    T& value() & {
        outcome_.value();
        return *value_;
    }
    const T& value() const& {
        outcome_.value();
        return *value_;
    }
    /// By value, so that `for (auto each : call().value())` is safe.
    T value() && { return std::move(value()); }

    T value_or(T fallback) const& { return value_ ? *value_ : std::move(fallback); }
    T value_or(T fallback) && { return value_ ? std::move(*value_) : std::move(fallback); }
    T* operator->() { return &value(); }
    const T* operator->() const { return &value(); }

private:
    Result<> outcome_;
    std::optional<T> value_;
};

/// The result of the C call that this thread has just made.
inline Result<> result_of(WilyStatus status) {
    if (status == WILY_OK) return {};
    return Error{status, std::string(view(wily_error_text()))};
}

namespace detail {

/// Holds one of C's owners. After a move it holds null, which every call refuses.
template <class Raw, auto destroy>
class Owner {
public:
    Owner() = default;
    /// Takes over what a C call made.
    explicit Owner(Raw* made) : raw_(made) {}

    Raw* raw() { return raw_.get(); }
    const Raw* raw() const { return raw_.get(); }

private:
    struct Destroy {
        void operator()(Raw* owned) const { destroy(owned); }
    };
    std::unique_ptr<Raw, Destroy> raw_;
};

/// Calls a function whose last parameter receives a `Raw`.
template <class T, class Raw = T, class Function, class... Arguments>
Result<T> fetch(Function function, Arguments... arguments) {
    Raw out{};
    const WilyStatus status = function(arguments..., &out);
    if (status != WILY_OK) return result_of(status).error();
    return T(out);
}

/// Calls a function whose last parameter receives a `Raw` of `items` and their `count`.
template <class T, class Raw, class Function, class... Arguments>
Result<Span<T>> fetch_items(Function function, Arguments... arguments) {
    Result<Raw> found = fetch<Raw>(function, arguments...);
    if (!found) return found.error();
    return Span<T>(found->items, found->count);
}

template <class Function, class... Arguments>
Result<Bytes> fetch_bytes(Function function, Arguments... arguments) {
    Result<WilyBytes> bytes = fetch<WilyBytes>(function, arguments...);
    if (!bytes) return bytes.error();
    return Bytes(bytes->data, bytes->length);
}

template <class Function, class... Arguments>
Result<std::vector<std::uint8_t>> copy_bytes(Function function, Arguments... arguments) {
    Result<Bytes> bytes = fetch_bytes(function, arguments...);
    if (!bytes) return bytes.error();
    return std::vector<std::uint8_t>(bytes->begin(), bytes->end());
}

/// Calls a function whose last parameters are a settings struct and its size.
template <class T, class Function, class... Arguments>
Result<T> fill(Function function, Arguments... arguments) {
    return fetch<T>([&](T* out) { return function(arguments..., out, sizeof(T)); });
}

/// Calls a function whose last parameters are a buffer, its capacity and a count, reusing the memory of `into`.
template <class Container, class Function, class... Arguments>
Result<> copy_into(Container& into, Function function, Arguments... arguments) {
    std::size_t count = 0;
    WilyStatus status = function(arguments..., into.data(), into.size(), &count);
    if (status == WILY_ERROR_BUFFER_TOO_SMALL) {
        into.resize(count + 1);  // Text needs room for its terminator.
        status = function(arguments..., into.data(), into.size(), &count);
    }
    into.resize(status == WILY_OK ? count : 0);
    return result_of(status);
}

template <class Container, class Function, class... Arguments>
Result<Container> copy(Function function, Arguments... arguments) {
    Container container;
    if (Result<> copied = copy_into(container, function, arguments...); !copied) return copied.error();
    return container;
}

inline Error uneven_spans() { return {WILY_ERROR_INVALID_ARGUMENT, "the two spans must be equally long"}; }

}  // namespace detail
}  // namespace wily

#endif  // WILY_RESULT_HPP
