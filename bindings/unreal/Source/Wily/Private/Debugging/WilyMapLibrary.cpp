#include "WilyMapLibrary.h"

#include "GameFramework/Actor.h"
#include "WilyConversions.h"
#include "WilySubsystem.h"

void UWilyMapLibrary::SetEntityName(AActor* Actor, const FString& Name)
{
	UE_CLOG(!Actor, LogWily, Error, TEXT("SetEntityName was given no actor"));
	// In a shipping build too, since an agent's name is part of the state hash.
	if (UWilySubsystem* Subsystem = UWilySubsystem::Find(Actor))
	{
		Subsystem->GetEntities().ChooseName(*Actor, Name);
	}
}

void UWilyMapLibrary::SetLevelLines(const UObject* WorldContext, const FString& Part, const TArray<FWilyLine>& Lines)
{
	UWilySubsystem* Subsystem = UWilySubsystem::Find(WorldContext);
	if (!wily::Debugger::is_supported() || !Subsystem || !Subsystem->RequireHost())
	{
		return;
	}
	std::vector<WilyLevelLine> Converted;
	for (const FWilyLine& Line : Lines)
	{
		Converted.push_back({WilyConvert::ToWily(Line.From), WilyConvert::ToWily(Line.To)});
	}
	Subsystem->Succeeded(Subsystem->GetLevelMap().set(Subsystem->GetHost()->world, WilyConvert::ToWily(Part), std::move(Converted)));
}
