// Spans, text and values.

#ifndef WILY_VALUES_HPP
#define WILY_VALUES_HPP

#include <wily.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

namespace wily {

/// A read-only view of elements that lie together: an array, a vector, a braced list or Wily's own.
template <class T>
class Span {
public:
    constexpr Span() = default;
    constexpr Span(const T* data, std::size_t size) : data_(data), size_(size) {}
    /// Only for an argument: the list ends with its statement.
    constexpr Span(std::initializer_list<T> list) : Span(list.begin(), list.size()) {}
    template <class Range, class = std::enable_if_t<
                               std::is_convertible_v<decltype(std::data(std::declval<const Range&>())), const T*>>>
    constexpr Span(const Range& range) : Span(std::data(range), std::size(range)) {}

    constexpr const T* data() const { return data_; }
    constexpr std::size_t size() const { return size_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr const T* begin() const { return data_; }
    constexpr const T* end() const { return data_ + size_; }
    constexpr const T& operator[](std::size_t index) const { return data_[index]; }

private:
    const T* data_ = nullptr;
    std::size_t size_ = 0;
};

/// A save, a log or a message.
using Bytes = Span<std::uint8_t>;

/// Wily's text, for as long as the call that returned it says.
inline std::string_view view(WilyText text) { return {text.data, text.length}; }

/// Text for a C call.
inline WilyText text(std::string_view from) { return {from.data(), from.size()}; }

/// What a key or an argument holds. The default is unset.
struct Value : WilyValue {
    Value() : WilyValue{} {}
    Value(const WilyValue& value) : WilyValue(value) {}
    Value(bool truth) : WilyValue{WILY_TYPE_BOOL, truth, 0, 0, {}} {}
    Value(std::int32_t whole) : WilyValue{WILY_TYPE_INT, whole, 0, 0, {}} {}
    Value(float real) : WilyValue{WILY_TYPE_FLOAT, 0, 0, real, {}} {}
    Value(double real) : Value(static_cast<float>(real)) {}
    Value(WilyVec3 point) : WilyValue{WILY_TYPE_VEC3, 0, 0, 0, point} {}
    /// A pointer or a string would otherwise pass as true.
    Value(const void*) = delete;

    static Value of_entity(WilyEntity id) { return WilyValue{WILY_TYPE_ENTITY, 0, id, 0, {}}; }
    static Value of_enum(std::int32_t index) { return WilyValue{WILY_TYPE_ENUM, index, 0, 0, {}}; }

    bool is_set() const { return type != WILY_TYPE_UNSET; }

    // Each gives nothing if the value is of another type.
    std::optional<bool> as_bool() const { return when(WILY_TYPE_BOOL, integer != 0); }
    std::optional<std::int32_t> as_int() const { return when(WILY_TYPE_INT, integer); }
    std::optional<float> as_float() const { return when(WILY_TYPE_FLOAT, number); }
    std::optional<std::int32_t> as_enum() const { return when(WILY_TYPE_ENUM, integer); }
    std::optional<WilyEntity> as_entity() const { return when(WILY_TYPE_ENTITY, entity); }
    std::optional<WilyVec3> as_vec3() const { return when(WILY_TYPE_VEC3, vector); }

private:
    template <class T>
    std::optional<T> when(WilyValueType wanted, T field) const {
        return type == wanted ? std::optional<T>(field) : std::nullopt;
    }
};

static_assert(sizeof(Value) == sizeof(WilyValue), "C reads an array of one as an array of the other");

/// An argument that takes several strings: a braced list, or any container of them.
class Texts {
public:
    Texts(std::initializer_list<std::string_view> list) { add(list); }
    template <class Range, class = decltype(std::string_view(*std::begin(std::declval<const Range&>())))>
    Texts(const Range& range) {
        add(range);
    }

    const WilyText* data() const { return texts_.data(); }
    std::size_t size() const { return texts_.size(); }

private:
    template <class Range>
    void add(const Range& range) {
        for (const auto& each : range) texts_.push_back(text(each));
    }

    std::vector<WilyText> texts_;
};

}  // namespace wily

#endif  // WILY_VALUES_HPP
