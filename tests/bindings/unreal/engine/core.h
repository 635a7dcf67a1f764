// Stands for: CoreMinimal.h Modules/ModuleManager.h Async/ParallelFor.h Async/TaskGraphInterfaces.h
//
// The files of this folder stand in for Unreal's headers, with just what the plugin uses. What is named in
// snake_case is not the engine's: it is for the scenarios.

#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#define WILY_API
#define TEXT(literal) L##literal
#define check(condition) not_for_wily
#define verify(condition) not_for_wily
#define PI not_for_wily

using TCHAR = wchar_t;
using uint8 = std::uint8_t;
using int32 = std::int32_t;
using uint32 = std::uint32_t;
// As in the engine, these are not the types of <cstdint> on Linux.
using int64 = long long;
using uint64 = unsigned long long;

template <class T>
class TArray {
public:
    TArray() = default;
    TArray(std::initializer_list<T> list) : items_(list) {}
    TArray(const T* first, int32 count) : items_(first, first + count) {}
    int32 Num() const { return static_cast<int32>(items_.size()); }
    const T* GetData() const { return items_.data(); }
    void Add(const T& item) { items_.push_back(item); }
    void Remove(const T& item) { items_.erase(std::remove(begin(), end(), item), end()); }
    template <class Predicate>
    void RemoveAll(Predicate is_gone) {
        items_.erase(std::remove_if(begin(), end(), is_gone), end());
    }
    T& operator[](int32 index) { return items_.at(index); }
    const T& operator[](int32 index) const { return items_.at(index); }
    auto begin() { return items_.begin(); }
    auto end() { return items_.end(); }
    auto begin() const { return items_.begin(); }
    auto end() const { return items_.end(); }

private:
    std::vector<T> items_;
};

template <class K, class V>
class TMap {
public:
    void Add(const K& key, const V& value) { items_[key] = value; }
    const V* Find(const K& key) const { return items_.count(key) ? &items_.at(key) : nullptr; }
    void Remove(const K& key) { items_.erase(key); }
    void Reset() { items_.clear(); }

private:
    std::map<K, V> items_;
};

// Each byte becomes one character, which is enough for a round trip.
inline std::wstring widen(const std::string& text) {
    std::wstring wide;
    for (const char byte : text) wide += static_cast<unsigned char>(byte);
    return wide;
}
inline std::string narrow(const std::wstring& text) { return {text.begin(), text.end()}; }
#define TCHAR_TO_UTF8(text) narrow(text).c_str()
#define UTF8_TO_TCHAR(text) widen(text).c_str()

enum class ESearchCase { CaseSensitive, IgnoreCase };

/// Like FName, it ignores case unless it is told otherwise.
class FString {
public:
    FString(const TCHAR* text = L"") : text_(text) {}
    FString(const char* text) : text_(widen(text)) {}
    const TCHAR* operator*() const { return text_.c_str(); }
    bool IsEmpty() const { return text_.empty(); }
    bool Equals(const FString& other, ESearchCase how) const {
        return how == ESearchCase::CaseSensitive ? text_ == other.text_ : *this == other;
    }
    bool EndsWith(const FString& end) const {
        return text_.size() >= end.text_.size() && end == **this + (text_.size() - end.text_.size());
    }
    friend bool operator==(const FString& a, const FString& b) { return wcscasecmp(*a, *b) == 0; }
    friend bool operator<(const FString& a, const FString& b) { return wcscasecmp(*a, *b) < 0; }
    friend FString operator+(const FString& a, const FString& b) { return (a.text_ + b.text_).c_str(); }
    friend FString operator/(const FString& a, const FString& b) { return a + L"/" + b; }
    static FString Join(const TArray<FString>& parts, const TCHAR* between) {
        FString joined;
        for (const FString& part : parts) joined = joined.IsEmpty() ? part : joined + between + part;
        return joined;
    }

private:
    std::wstring text_;
};

struct FName {
    FName(const TCHAR* from) : text(from) {}
    FName(const char* from) : text(from) {}
    bool operator==(const FName& other) const { return text == other.text; }
    bool operator<(const FName& other) const { return text < other.text; }
    FString text;
};

struct FVector {
    FVector() = default;
    FVector(double x, double y, double z) : X(x), Y(y), Z(z) {}
    FVector operator+(const FVector& other) const { return {X + other.X, Y + other.Y, Z + other.Z}; }
    FVector operator-(const FVector& other) const { return {X - other.X, Y - other.Y, Z - other.Z}; }
    bool operator==(const FVector& other) const { return X == other.X && Y == other.Y && Z == other.Z; }
    static const FVector ZeroVector;
    double X = 0, Y = 0, Z = 0;
};
inline const FVector FVector::ZeroVector;
struct FRotator {};

template <class T>
struct TGuardValue {
    TGuardValue(T& variable, T value) : variable_(variable), before_(variable) { variable = value; }
    ~TGuardValue() { variable_ = before_; }
    T& variable_;
    T before_;
};

/// Each line begins with its verbosity.
inline std::vector<std::string> engine_log;
inline std::wstring log_text(const TCHAR* text) { return text; }
inline std::wstring log_text(int32 number) { return std::to_wstring(number); }
template <class... Arguments>
void write_log(std::string verbosity, std::wstring line, const Arguments&... arguments) {
    std::size_t at = 0;
    for (const std::wstring& text : std::vector<std::wstring>{log_text(arguments)...}) {
        at = line.find('%', at);
        line.replace(at, 2, text);
        at += text.size();
    }
    engine_log.push_back(verbosity + ": " + narrow(line));
}
#define DECLARE_LOG_CATEGORY_EXTERN(category, ...) extern int category
#define DEFINE_LOG_CATEGORY(category) int category
#define UE_LOG(category, verbosity, ...) { (void)category; write_log(#verbosity, __VA_ARGS__); }
#define UE_CLOG(condition, ...) { if (condition) UE_LOG(__VA_ARGS__) }

struct FMemory {
    static void* Malloc(std::size_t size, uint32 alignment) {
        ++live_blocks;
        return std::aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
    }
    static void Free(void* block) {
        --live_blocks;
        std::free(block);
    }
    static inline std::atomic<long> live_blocks;
};

struct FTaskGraphInterface {
    static FTaskGraphInterface Get() { return {}; }
    int32 GetNumWorkerThreads() { return 3; }
};
inline int parallel_batches;
inline void ParallelFor(int32 count, const std::function<void(int32)>& body) {
    ++parallel_batches;
    std::vector<std::thread> threads;
    for (int32 index = 0; index < count; ++index) threads.emplace_back(body, index);
    for (std::thread& thread : threads) thread.join();
}

class IModuleInterface {
public:
    virtual ~IModuleInterface() = default;
    virtual void StartupModule() {}
    virtual void ShutdownModule() {}
    virtual bool SupportsDynamicReloading() { return true; }
};
std::unique_ptr<IModuleInterface> make_module();
#define IMPLEMENT_MODULE(type, name) \
    std::unique_ptr<IModuleInterface> make_module() { return std::make_unique<type>(); }
