// Stands for: UObject/Object.h UObject/ObjectKey.h UObject/WeakObjectPtrTemplates.h Templates/SubclassOf.h
// Stands for: Engine/DeveloperSettings.h Kismet/BlueprintFunctionLibrary.h Subsystems/WorldSubsystem.h

#pragma once

#include "core.h"

class UObject;
class UWorld;

#define UCLASS(...)
#define USTRUCT(...)
#define UENUM(...)
#define UPROPERTY(...)
#define UFUNCTION(...)
// header_tool.py defines a macro for each line that has one of these.
#define GENERATED_BODY() BODY_AT(CURRENT_FILE_ID, __LINE__)
#define BODY_AT(file, line) BODY_NAMED(file, line)
#define BODY_NAMED(file, line) file##_##line

struct UClass {
    const UClass* parent;
    UObject* (*make)();
};

#define REFLECTED(type, base)                                                           \
public:                                                                                 \
    using Super = base;                                                                 \
    static UClass* StaticClass() {                                                      \
        static UClass it{base::StaticClass(), []() -> UObject* { return new type(); }}; \
        return &it;                                                                     \
    }

enum EObjectFlags { RF_WasLoaded = 1 };

/// Every object that has not been collected, by a serial number that is never used again.
inline std::map<int, UObject*> all_objects;

class UObject {
public:
    UObject() { all_objects[serial] = this; }
    virtual ~UObject() { all_objects.erase(serial); }
    static UClass* StaticClass() { return nullptr; }
    virtual UWorld* GetWorld() const { return outer ? outer->GetWorld() : nullptr; }
    virtual void BeginDestroy() {}
    UObject* GetOuter() const { return outer; }
    FString GetName() const { return name; }
    FString GetPathName() const { return outer ? outer->GetPathName() + "." + name : name; }
    bool HasAnyFlags(EObjectFlags wanted) const { return flags & wanted; }

    static inline int last_serial;
    const int serial = ++last_serial;
    const UClass* type = nullptr;
    UObject* outer = nullptr;
    FString name;
    int flags = 0;
    bool is_garbage = false, is_unreachable = false;
};

inline bool IsValid(const UObject* object) { return object && !object->is_garbage; }

/// Frees what has been destroyed, and all that is inside it.
void collect_garbage();

template <class T, class From>
auto Cast(From* object) {
    const UClass* type = object ? object->type : nullptr;
    while (type && type != T::StaticClass()) type = type->parent;
    using To = std::conditional_t<std::is_const_v<From>, const T, T>;
    return type ? static_cast<To*>(object) : nullptr;
}

template <class T>
T* NewObject(UObject* outer, UClass* type = T::StaticClass()) {
    UObject* made = type->make();
    made->type = type;
    made->outer = outer;
    return static_cast<T*>(made);
}

template <class T>
T* GetMutableDefault() {
    static T defaults;
    return &defaults;
}
template <class T>
const T* GetDefault() {
    return GetMutableDefault<T>();
}

template <class T>
class TObjectPtr {
public:
    TObjectPtr(T* object = nullptr) : object_(object) {}
    T* Get() const { return object_; }
    operator T*() const { return object_; }
    T* operator->() const { return object_; }

private:
    T* object_;
};

template <class T>
class TSubclassOf {
public:
    TSubclassOf(UClass* type = nullptr) : type_(type) {}
    operator UClass*() const { return type_; }

private:
    UClass* type_;
};

template <class T>
class TWeakObjectPtr {
public:
    TWeakObjectPtr() = default;
    TWeakObjectPtr(T* object) : serial_(object ? object->serial : 0) {}
    T* GetEvenIfUnreachable() const { return static_cast<T*>(find()); }
    T* Get(bool even_if_garbage = false) const { return is_live(even_if_garbage) ? GetEvenIfUnreachable() : nullptr; }
    bool IsValid() const { return is_live(false); }
    T* operator->() const { return Get(); }

private:
    UObject* find() const { return all_objects.count(serial_) ? all_objects[serial_] : nullptr; }
    bool is_live(bool even_if_garbage) const {
        return find() && !find()->is_unreachable && (even_if_garbage || !find()->is_garbage);
    }
    int serial_ = 0;
};

struct FObjectKey {
    FObjectKey(const UObject* object = nullptr) : serial(object ? object->serial : 0) {}
    bool operator<(const FObjectKey& other) const { return serial < other.serial; }
    int serial;
};

template <class... Parameters>
class multicast {
public:
    template <class T>
    void AddUObject(T* object, void (T::*method)(Parameters...)) {
        bound_.push_back({object, [=](Parameters... arguments) { (object->*method)(arguments...); }});
    }
    void RemoveAll(const void* object) {
        const auto is_its = [&](const auto& each) { return each.first == object; };
        bound_.erase(std::remove_if(bound_.begin(), bound_.end(), is_its), bound_.end());
    }
    bool IsBound() const { return !bound_.empty(); }
    void Broadcast(Parameters... arguments) const {
        for (const auto& each : decltype(bound_)(bound_)) each.second(arguments...);
    }
    /// As a Blueprint would.
    void bind(std::function<void(Parameters...)> event) { bound_.push_back({nullptr, event}); }

private:
    std::vector<std::pair<const void*, std::function<void(Parameters...)>>> bound_;
};
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(name, type, parameter) using name = multicast<type>

class UBlueprintFunctionLibrary : public UObject {};

class UDeveloperSettings : public UObject {
public:
    virtual FName GetCategoryName() const { return "Game"; }
};

namespace EWorldType {
enum Type { Game, Editor, PIE };
}
struct FSubsystemCollectionBase {};
struct TStatId {};
#define RETURN_QUICK_DECLARE_CYCLE_STAT(name, group) return TStatId()

class UTickableWorldSubsystem : public UObject {
public:
    virtual void Initialize(FSubsystemCollectionBase&) {}
    virtual void Deinitialize() {}
    virtual void OnWorldBeginPlay(UWorld&) {}
    virtual void Tick(float) {}
    virtual bool IsTickableWhenPaused() const { return false; }
    virtual TStatId GetStatId() const = 0;

protected:
    friend class UWorld;
    virtual bool DoesSupportWorldType(const EWorldType::Type) const { return true; }
};
