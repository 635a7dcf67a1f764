#pragma once

#if WITH_GAMEPLAY_DEBUGGER

#include "CoreMinimal.h"
#include "GameplayDebuggerCategory.h"
#include "InputCoreTypes.h"
#include "Plain/WilyMarkup.h"

/** The overlay. It is collected where the agents run, and replicated to whoever is looking. */
class FGameplayDebuggerCategory_Wily : public FGameplayDebuggerCategory
{
public:
	FGameplayDebuggerCategory_Wily();

	static TSharedRef<FGameplayDebuggerCategory> MakeInstance();

	virtual void CollectData(APlayerController* OwnerPC, AActor* DebugActor) override;
	virtual void DrawData(APlayerController* OwnerPC, FGameplayDebuggerCanvasContext& CanvasContext) override;

private:
	/** Side by side, one element for each label. */
	struct FLabels
	{
		TArray<FVector> Positions;
		TArray<int32> Rows;
		TArray<FString> Texts;

		void Serialize(FArchive& Ar) { Ar << Positions << Rows << Texts; }
	};

	template <int Digit>
	void Toggle() { Overlay.toggle(Digit); }

	template <int Digit>
	void BindDigit(const FKey& Key);

	wily::Overlay Overlay;
	FLabels Labels;
};

#endif
