// Stands for: GameplayDebugger.h GameplayDebuggerCategory.h InputCoreTypes.h

#pragma once

#include "pawn.h"

template <class T>
using TSharedRef = std::shared_ptr<T>;
template <class T>
TSharedRef<T> MakeShareable(T* made) {
    return TSharedRef<T>(made);
}

struct FArchive {
    template <class T>
    FArchive& operator<<(T&) {
        return *this;
    }
};
struct FVector2D {
    double X, Y;
};
struct FColor {
    FColor(uint8, uint8, uint8, uint8) {}
};
struct FKey {
    FName GetFName() const { return name; }
    const char* name;
};
struct EKeys {
    static constexpr FKey One{"1"}, Two{"2"}, Three{"3"}, Four{"4"}, Five{"5"}, Six{"6"}, Seven{"7"};
};

enum class FGameplayDebuggerInputModifier { Shift };
enum class EGameplayDebuggerInputMode { Replicated };
enum class EGameplayDebuggerCategoryState { EnabledInGameAndSimulate };

struct FGameplayDebuggerShape {
    static FGameplayDebuggerShape MakeSegment(const FVector&, const FVector&, float, const FColor&) { return {}; }
};

struct FGameplayDebuggerCanvasContext {
    bool IsLocationVisible(const FVector&) const { return true; }
    FVector2D ProjectLocation(const FVector& at) const { return {at.X, at.Y}; }
    float GetLineHeight() const { return 10; }
    void PrintAt(float, float, const FString& text) { printed += narrow(*text) + "\n"; }
    std::string printed;
};

class FGameplayDebuggerCategory {
public:
    virtual ~FGameplayDebuggerCategory() = default;
    virtual void CollectData(APlayerController*, AActor*) {}
    virtual void DrawData(APlayerController*, FGameplayDebuggerCanvasContext&) {}
    void AddShape(const FGameplayDebuggerShape&) { ++shapes; }
    void AddTextLine(const FString& line) { text += narrow(*line) + "\n"; }

    int shapes = 0;
    std::string text;
    std::map<FName, std::function<void()>> keys;

protected:
    template <class Pack>
    void SetDataPackReplication(Pack* pack) {
        FArchive archive;
        pack->Serialize(archive);
    }
    template <class T>
    void BindKeyPress(FName key, FGameplayDebuggerInputModifier, T* object, void (T::*method)(),
                      EGameplayDebuggerInputMode) {
        keys[key] = [=] { (object->*method)(); };
    }
    bool bShowOnlyWithDebugActor = true;
};

struct IGameplayDebugger {
    struct FOnGetCategory {
        static FOnGetCategory CreateStatic(TSharedRef<FGameplayDebuggerCategory> (*function)()) { return {function}; }
        TSharedRef<FGameplayDebuggerCategory> (*make)();
    };
    static IGameplayDebugger& Get() {
        static IGameplayDebugger it;
        return it;
    }
    static bool IsAvailable() { return true; }
    void RegisterCategory(FName name, FOnGetCategory maker, EGameplayDebuggerCategoryState) {
        categories[name] = maker;
    }
    void UnregisterCategory(FName name) { categories.erase(name); }
    void NotifyCategoriesChanged() {}

    std::map<FName, FOnGetCategory> categories;
};
