// What the debugger and the viewer call actors.

#include "GameFramework/Actor.h"
#include "WilyConversions.h"
#include "WilyEntities.h"

namespace WilyChosenNames
{
	struct FChoice
	{
		TWeakObjectPtr<AActor> Actor;
		std::string Name;
	};

	/** Of every world, since seamless travel takes an actor from one to the next. */
	static std::map<FObjectKey, FChoice> Choices;

	/** Only when their number has doubled, so that naming a crowd takes linear time. */
	static void DropCollected()
	{
		static std::size_t LastCount = 0;
		if (Choices.size() < 2 * LastCount)
		{
			return;
		}
		for (auto It = Choices.begin(); It != Choices.end();)
		{
			It = It->second.Actor.Get(true) ? std::next(It) : Choices.erase(It);
		}
		LastCount = Choices.size();
	}
}

std::string FWilyEntities::NameOf(const AActor& Actor)
{
	const auto Chosen = WilyChosenNames::Choices.find(FObjectKey(&Actor));
	const bool bIsChosen = Chosen != WilyChosenNames::Choices.end() && !Chosen->second.Name.empty();
	return bIsChosen ? Chosen->second.Name : WilyConvert::ToWily(Actor.GetActorNameOrLabel());
}

void FWilyEntities::ChooseName(const AActor& Actor, const FString& Name)
{
	const AActor* Avatar = AvatarOf(&Actor);
	WilyChosenNames::DropCollected();
	WilyChosenNames::Choices[FObjectKey(Avatar)] = {const_cast<AActor*>(Avatar), WilyConvert::ToWily(Name)};
	if (const WilyEntity Entity = Find(Avatar))
	{
		Unnamed.push_back(Entity);
	}
}

void FWilyEntities::GiveNames(wily::unreal::Host& Host)
{
	for (const WilyEntity Entity : std::exchange(Unnamed, {}))
	{
		const auto Found = Entries.find(Entity);
		const AActor* Actor = Found == Entries.end() ? nullptr : Found->second.Actor.Get(true);
		if (Actor && wily::Debugger::is_supported())
		{
			Host.set_name(Entity, NameOf(*Actor));
		}
	}
}
