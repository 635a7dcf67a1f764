#include "WilyBlackboardComponent.h"
#include "WilyConversions.h"
#include "WilySubsystem.h"

void UWilyBlackboardComponent::Write(const FString& Key, const std::string& Part, std::function<wily::Result<>(wily::unreal::Key)> Call)
{
	const std::string Name = WilyConvert::ToWily(Key);
	if (std::exchange(GroupOfLastWrite, Group) != Group)
	{
		// The same name may now be another group's key.
		Backlog.seal();
	}
	Submit("key/" + Name + Part, [this, Name, Call, GroupThen = Group](FHost& Host) -> wily::Result<>
	{
		const wily::Result<WilyKeyInfo> Info = FindKeyInfo(Host, Name);
		if (!Info)
		{
			return Info.error();
		}
		if (Info->scope != WILY_SCOPE_GROUP || GroupThen == Group)
		{
			return Call({Host.world, GetKeyOwner(Host), Info.value()});
		}
		// What an agent had while it was in no group is gone once it joins one.
		return GroupThen ? Call({Host.world, WilyConvert::ToGroup(GroupThen), Info.value()}) : wily::Result<>();
	});
}

FWilyValue UWilyBlackboardComponent::Read(const FString& Key, EWilyType Type)
{
	const std::optional<wily::unreal::Key> Found = FindKey(Key);
	const auto Datum = Found ? Found->get(static_cast<WilyValueType>(Type)) : wily::unreal::Datum();
	return Succeeded(Datum) && Found ? Home->GetEntities().ToUnreal(Datum.value()) : FWilyValue();
}

std::optional<wily::unreal::Key> UWilyBlackboardComponent::FindKey(const FString& Key)
{
	if (FHost* Host = SyncToRead())
	{
		if (const auto Info = FindKeyInfo(*Host, WilyConvert::ToWily(Key)); Succeeded(Info))
		{
			return wily::unreal::Key(Host->world, GetKeyOwner(*Host), Info.value());
		}
	}
	return std::nullopt;
}

wily::Result<WilyKeyInfo> UWilyBlackboardComponent::FindKeyInfo(const FHost& Host, const std::string& Name) const
{
	wily::Result<WilyKeyInfo> Info = wily::unreal::find_key(Host.world.library(), Name);
	if (Info && Info->scope == WILY_SCOPE_AGENT && GetKeyOwner(Host) == UWilyBlackboardComponent::GetKeyOwner(Host))
	{
		return wily::Error{WILY_ERROR_REFUSED, "the key `" + Name + "` is each agent's own, so it needs a Wily Agent with a brain"};
	}
	return Info;
}

FWilyEntities* UWilyBlackboardComponent::FindEntities()
{
	Sync();
	return Home.IsValid() ? &Home->GetEntities() : nullptr;
}

void UWilyBlackboardComponent::SetValue(const FString& Key, const FWilyValue& Value)
{
	if (FWilyEntities* Entities = FindEntities())
	{
		Write(Key, "", [Datum = Entities->ToWily(Value)](wily::unreal::Key To) { return To.set(Datum); });
	}
}

void UWilyBlackboardComponent::ClearKey(const FString& Key)
{
	Write(Key, "", [](wily::unreal::Key To) { return To.clear(); });
}

void UWilyBlackboardComponent::FireTrigger(const FString& Key)
{
	Write(Key, "", [](wily::unreal::Key To) { return To.fire(); });
}

void UWilyBlackboardComponent::SetList(const FString& Key, const TArray<FWilyCandidate>& Candidates)
{
	FWilyEntities* Entities = FindEntities();
	if (!Entities)
	{
		return;
	}
	std::vector<wily::unreal::Candidate> Converted;
	for (const FWilyCandidate& Each : Candidates)
	{
		if (Each.Entity.Actor && !IsValid(Each.Entity.Actor))
		{
			continue;
		}
		if (const WilyEntity Entity = Entities->Of(Each.Entity))
		{
			Converted.push_back({Entity, WilyConvert::ToWily(Each.Position), Entities->ToWily(Each.Fields)});
		}
		else if (Each.Entity.Type != EWilyType::Entity)
		{
			return ReportNoEntity(Key);
		}
	}
	Write(Key, "", [Converted](wily::unreal::Key To) { return To.set_list(Converted); });
}

TArray<FWilyCandidate> UWilyBlackboardComponent::GetList(const FString& Key)
{
	TArray<FWilyCandidate> Candidates;
	const std::optional<wily::unreal::Key> Found = FindKey(Key);
	if (const auto List = Found ? Found->list() : std::vector<wily::unreal::Candidate>(); Succeeded(List))
	{
		for (const wily::unreal::Candidate& Each : List.value())
		{
			const FWilyEntities& Entities = Home->GetEntities();
			Candidates.Add(FWilyCandidate{
				Entities.ToUnreal({wily::Value::of_entity(Each.entity), {}}), WilyConvert::ToUnreal(Each.position), Entities.ToUnreal(Each.fields)});
		}
	}
	return Candidates;
}

void UWilyBlackboardComponent::PutCandidate(const FString& Key, const FWilyCandidate& Candidate)
{
	if (const WilyEntity Id = FindCandidate(Key, Candidate.Entity))
	{
		const wily::unreal::Candidate Converted{Id, WilyConvert::ToWily(Candidate.Position), Home->GetEntities().ToWily(Candidate.Fields)};
		// It is only a part of a removal, which sends the candidate to the end of the list.
		Write(Key, "/" + std::to_string(Id) + "/put", [Converted](wily::unreal::Key To) { return To.put(Converted); });
	}
}

void UWilyBlackboardComponent::MoveCandidate(const FString& Key, const FWilyValue& Entity, FVector Position)
{
	if (const WilyEntity Id = FindCandidate(Key, Entity))
	{
		Write(Key, "/" + std::to_string(Id) + "/put/position", [=](wily::unreal::Key To) { return To.move(Id, WilyConvert::ToWily(Position)); });
	}
}

void UWilyBlackboardComponent::SetCandidateField(const FString& Key, const FWilyValue& Entity, const FString& Field, const FWilyValue& Value)
{
	if (const WilyEntity Id = FindCandidate(Key, Entity))
	{
		const wily::unreal::Field Converted{WilyConvert::ToWily(Field), Home->GetEntities().ToWily(Value)};
		Write(Key, "/" + std::to_string(Id) + "/put/field/" + Converted.name, [=](wily::unreal::Key To) { return To.set_field(Id, Converted); });
	}
}

void UWilyBlackboardComponent::RemoveCandidate(const FString& Key, const FWilyValue& Entity)
{
	if (const WilyEntity Id = FindCandidate(Key, Entity))
	{
		Write(Key, "/" + std::to_string(Id), [=](wily::unreal::Key To) { return To.remove(Id); });
	}
}

WilyEntity UWilyBlackboardComponent::FindCandidate(const FString& Key, const FWilyValue& Entity)
{
	FWilyEntities* Entities = FindEntities();
	const WilyEntity Id = Entities ? Entities->Of(Entity) : 0;
	if (!Id)
	{
		ReportNoEntity(Key);
	}
	return Id;
}

void UWilyBlackboardComponent::ReportNoEntity(const FString& Key) const
{
	Report("a candidate of `" + WilyConvert::ToWily(Key) + "` needs an actor or an id");
}
