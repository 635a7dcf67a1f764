// The component's life. Its keys are in WilyBlackboardKeys.cpp.

#include "WilyBlackboardComponent.h"

#include "GameFramework/Actor.h"
#include "WilyConversions.h"
#include "WilySubsystem.h"

void UWilyBlackboardComponent::BeginPlay()
{
	// A level that streams in again begins play again.
	bIsRetired = false;
	bIsInPlay = true;
	Sync();
	if (Home.IsValid())
	{
		Home->RequireHost();
	}
	Super::BeginPlay();
}

void UWilyBlackboardComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	// First, so that a Blueprint's own EndPlay can still write keys.
	Super::EndPlay(EndPlayReason);
	Retire();
}

// One that never began play gets no EndPlay.
void UWilyBlackboardComponent::OnComponentDestroyed(bool bDestroyingHierarchy)
{
	Retire();
	Super::OnComponentDestroyed(bDestroyingHierarchy);
}

void UWilyBlackboardComponent::BeginDestroy()
{
	Retire();
	Super::BeginDestroy();
}

void UWilyBlackboardComponent::Retire()
{
	bIsRetired = true;
	bIsInPlay = false;
	ChangeHome(nullptr);
}

void UWilyBlackboardComponent::ChangeHome(UWilySubsystem* NewHome)
{
	// Even one that is garbage, whose host still points here.
	UWilySubsystem* OldHome = Home.GetEvenIfUnreachable();
	if (OldHome == NewHome)
	{
		return;
	}
	if (OldHome)
	{
		if (FHost* Host = OldHome->GetHost())
		{
			const TGuardValue<bool> Guard(bIsChangingPlace, true);
			LeavePlace(*Host);
		}
		OldHome->Components.RemoveAll([this](const auto& Each) { return Each.GetEvenIfUnreachable() == this; });
		Backlog.clear();
	}
	Home = bIsRetired ? nullptr : NewHome;
	if (Home.IsValid())
	{
		Home->Components.Add(this);
	}
}

wily::unreal::Host* UWilyBlackboardComponent::Sync()
{
	if (!bIsChangingPlace)
	{
		ChangeHome(!bIsRetired && GetOwner() && GetOwner()->HasAuthority() ? UWilySubsystem::Find(this) : nullptr);
		if (Home.IsValid() && Home->GetHost())
		{
			const TGuardValue<bool> Guard(bIsChangingPlace, true);
			TakePlace(*Home->GetHost());
		}
	}
	FHost* Host = Home.IsValid() ? Home->GetHost() : nullptr;
	if (!Host || !GetKeyOwner(*Host))
	{
		return nullptr;
	}
	Backlog.flush();
	return Host;
}

wily::unreal::Host* UWilyBlackboardComponent::SyncToRead()
{
	FHost* Host = Sync();
	if (!Host)
	{
		Report("there is nothing to read yet: it needs assets that load, a role that they have, and on a controller a pawn");
	}
	return Host;
}

void UWilyBlackboardComponent::Submit(const std::string& Subject, std::function<wily::Result<>(FHost&)> Call)
{
	if (FHost* Host = Sync())
	{
		Succeeded(Call(*Host));
	}
	else if (Home.IsValid())
	{
		Backlog.add(Subject, [this, Call] { Succeeded(Call(*Home->GetHost())); });
	}
}

void UWilyBlackboardComponent::Report(const std::string& Message) const
{
	if (Home.IsValid())
	{
		Home->Report(WilyConvert::ToWily(GetOwner()->GetName()) + ": " + Message);
	}
}

void UWilyBlackboardComponent::SetGroup(int32 NewGroup)
{
	Group = NewGroup;
}

WilyOwner UWilyBlackboardComponent::GetKeyOwner(const FHost&) const
{
	return Group ? WilyConvert::ToGroup(Group) : WILY_OWNER_WORLD;
}
