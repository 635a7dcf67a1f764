#include "WilyEntities.h"

#include "GameFramework/Controller.h"
#include "GameFramework/Pawn.h"
#include "WilyConversions.h"

const AActor* FWilyEntities::AvatarOf(const AActor* Actor)
{
	const AController* Controller = Cast<AController>(Actor);
	return Controller && Controller->GetPawn() ? static_cast<const AActor*>(Controller->GetPawn()) : Actor;
}

WilyEntity FWilyEntities::Of(const AActor* Actor)
{
	if (const WilyEntity Known = Find(Actor); Known || !Actor)
	{
		return Known;
	}
	const AActor* Avatar = AvatarOf(Actor);
	Add(++LastEntity, {FObjectKey(Avatar), const_cast<AActor*>(Avatar), {}, false});
	return LastEntity;
}

WilyEntity FWilyEntities::Find(const AActor* Actor) const
{
	const WilyEntity* Known = Actor ? Numbers.Find(FObjectKey(AvatarOf(Actor))) : nullptr;
	return Known ? *Known : 0;
}

WilyEntity FWilyEntities::Of(const FWilyValue& Value)
{
	if (Value.Type != EWilyType::Entity)
	{
		return 0;
	}
	return Value.Integer ? FirstId + static_cast<uint32>(Value.Integer) : Of(Value.Actor.Get());
}

AActor* FWilyEntities::ActorOf(WilyEntity Entity) const
{
	const auto Found = Entries.find(Entity);
	return Found == Entries.end() ? nullptr : Found->second.Actor.Get();
}

void FWilyEntities::Add(WilyEntity Entity, const FEntry& Entry)
{
	Entries[Entity] = Entry;
	Numbers.Add(Entry.Key, Entity);
	Unnamed.push_back(Entity);
}

wily::unreal::Datum FWilyEntities::ToWily(const FWilyValue& Value)
{
	switch (Value.Type)
	{
	case EWilyType::Bool: return {Value.bIsTrue, {}};
	case EWilyType::Int: return {Value.Integer, {}};
	case EWilyType::Float: return {Value.Number, {}};
	case EWilyType::Enum: return {wily::Value::of_enum(0), WilyConvert::ToWily(Value.EnumName)};
	case EWilyType::Entity: return {Of(Value) ? wily::Value::of_entity(Of(Value)) : wily::Value(), {}};
	case EWilyType::Vector: return {WilyConvert::ToWily(Value.Vector), {}};
	case EWilyType::Unset: break;
	}
	return {};
}

std::vector<wily::unreal::Field> FWilyEntities::ToWily(const TArray<FWilyField>& Fields)
{
	std::vector<wily::unreal::Field> Converted;
	for (const FWilyField& Field : Fields)
	{
		Converted.push_back({WilyConvert::ToWily(Field.Name), ToWily(Field.Value)});
	}
	return Converted;
}

FWilyValue FWilyEntities::ToUnreal(const wily::unreal::Datum& Datum) const
{
	const wily::Value& From = Datum.value;
	FWilyValue To;
	To.Type = static_cast<EWilyType>(From.type);
	To.bIsTrue = From.as_bool().value_or(false);
	To.Integer = From.entity > FirstId ? static_cast<int32>(static_cast<uint32>(From.entity)) : From.integer;
	To.Number = From.number;
	To.EnumName = WilyConvert::ToUnreal(Datum.word);
	To.Actor = ActorOf(From.entity);
	To.Vector = WilyConvert::ToUnreal(From.vector);
	return To;
}

TArray<FWilyField> FWilyEntities::ToUnreal(const std::vector<wily::unreal::Field>& Fields) const
{
	TArray<FWilyField> Converted;
	for (const wily::unreal::Field& Field : Fields)
	{
		Converted.Add(FWilyField{WilyConvert::ToUnreal(Field.name), ToUnreal(Field.datum)});
	}
	return Converted;
}

wily::Result<> FWilyEntities::Place(wily::unreal::Host& Host, WilyEntity Entity)
{
	const auto Found = Entries.find(Entity);
	// Even one that is being destroyed, as a barrel is when it blows up.
	const AActor* Actor = Found == Entries.end() ? nullptr : Found->second.Actor.Get(true);
	if (!Actor || Host.body_of(Entity))
	{
		return {};
	}
	Found->second.bIsPlaced = true;
	Found->second.bIsForgotten = false;
	return Host.world.set_pose(Entity, WilyConvert::ToWily(Actor->GetActorLocation()), WilyConvert::ToWily(Actor->GetActorForwardVector()));
}

wily::Result<> FWilyEntities::Update(wily::unreal::Host& Host)
{
	wily::Result<> Outcome;
	for (auto It = Entries.begin(); It != Entries.end();)
	{
		if (!It->second.Actor.IsValid() && !Host.body_of(It->first))
		{
			if (!std::exchange(It->second.bIsForgotten, true))
			{
				Host.forget(It->first);
			}
			// Until it is collected the game can still name it, as to take it off a list.
			if (It->second.Actor.Get(true))
			{
				++It;
				continue;
			}
			Host.set_name(It->first, {});
			Numbers.Remove(It->second.Key);
			It = Entries.erase(It);
			continue;
		}
		if (It->second.bIsPlaced)
		{
			const wily::Result<> Placed = Place(Host, It->first);
			Outcome = Outcome ? Placed : Outcome;
		}
		++It;
	}
	return Outcome;
}

void FWilyEntities::HideLevel(wily::unreal::Host* Host, const ULevel& Level)
{
	for (auto& [Entity, Entry] : Entries)
	{
		if (const AActor* Actor = Entry.Actor.Get(); Actor && Actor->GetLevel() == &Level)
		{
			Entry.bIsHidden = true;
			Entry.bIsPlaced = false;
			// One that still has a body has it from a controller in another level, which will find it hidden.
			if (Host && !Host->body_of(Entity))
			{
				Host->forget(Entity);
			}
		}
	}
}

void FWilyEntities::ShowLevel(const ULevel& Level)
{
	for (auto& Each : Entries)
	{
		if (const AActor* Actor = Each.second.Actor.Get(); Actor && Actor->GetLevel() == &Level)
		{
			Each.second.bIsHidden = false;
		}
	}
}

bool FWilyEntities::IsHidden(WilyEntity Entity) const
{
	const auto Found = Entries.find(Entity);
	return Found != Entries.end() && Found->second.bIsHidden;
}
