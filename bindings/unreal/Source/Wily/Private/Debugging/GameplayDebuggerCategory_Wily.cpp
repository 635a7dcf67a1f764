#include "GameplayDebuggerCategory_Wily.h"

#if WITH_GAMEPLAY_DEBUGGER

#include "GameFramework/PlayerController.h"
#include "WilyConversions.h"
#include "WilySubsystem.h"

template <int Digit>
void FGameplayDebuggerCategory_Wily::BindDigit(const FKey& Key)
{
	BindKeyPress(Key.GetFName(), FGameplayDebuggerInputModifier::Shift, this, &FGameplayDebuggerCategory_Wily::Toggle<Digit>,
		EGameplayDebuggerInputMode::Replicated);
}

FGameplayDebuggerCategory_Wily::FGameplayDebuggerCategory_Wily()
{
	bShowOnlyWithDebugActor = false;
	SetDataPackReplication<FLabels>(&Labels);
	BindDigit<1>(EKeys::One);
	BindDigit<2>(EKeys::Two);
	BindDigit<3>(EKeys::Three);
	BindDigit<4>(EKeys::Four);
	BindDigit<5>(EKeys::Five);
	BindDigit<6>(EKeys::Six);
	BindDigit<7>(EKeys::Seven);
}

TSharedRef<FGameplayDebuggerCategory> FGameplayDebuggerCategory_Wily::MakeInstance()
{
	return MakeShareable(new FGameplayDebuggerCategory_Wily());
}

void FGameplayDebuggerCategory_Wily::CollectData(APlayerController* OwnerPC, AActor* DebugActor)
{
	using namespace WilyConvert;
	Labels = FLabels();
	UWilySubsystem* Subsystem = UWilySubsystem::Find(OwnerPC);
	wily::unreal::Host* Host = Subsystem ? Subsystem->GetHost() : nullptr;
	if (!Host)
	{
		return;
	}

	FVector Viewpoint;
	FRotator Rotation;
	OwnerPC->GetPlayerViewPoint(Viewpoint, Rotation);
	Overlay.viewpoint = ToWily(Viewpoint);
	Overlay.selected = Host->agent_of(Subsystem->GetEntities().Find(DebugActor));
	const wily::DebugDraw Draw = Overlay.draw(Host->world).value_or(wily::DebugDraw());

	for (const WilyWorldLine& Line : Draw.lines)
	{
		const FColor Color(Line.color.r, Line.color.g, Line.color.b, Line.color.a);
		AddShape(FGameplayDebuggerShape::MakeSegment(ToUnreal(Line.from), ToUnreal(Line.to), 2.0f, Color));
	}
	for (const WilyWorldLabel& Label : Draw.labels)
	{
		Labels.Positions.Add(ToUnreal(Label.position));
		Labels.Rows.Add(static_cast<int32>(Label.row));
		Labels.Texts.Add(ToUnreal(wily::unreal::markup(Label.text, Label.color)));
	}
	for (const WilyScreenLine& Line : Draw.screen)
	{
		AddTextLine(ToUnreal(wily::unreal::markup(Line.text, Line.color)));
	}
}

void FGameplayDebuggerCategory_Wily::DrawData(APlayerController*, FGameplayDebuggerCanvasContext& CanvasContext)
{
	for (int32 Index = 0; Index < Labels.Texts.Num(); ++Index)
	{
		if (CanvasContext.IsLocationVisible(Labels.Positions[Index]))
		{
			const FVector2D At = CanvasContext.ProjectLocation(Labels.Positions[Index]);
			const float Drop = Labels.Rows[Index] * CanvasContext.GetLineHeight();
			CanvasContext.PrintAt(static_cast<float>(At.X), static_cast<float>(At.Y) + Drop, Labels.Texts[Index]);
		}
	}
}

#endif
