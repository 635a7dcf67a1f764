#include "WilyMoveTo.h"

#include "AIController.h"
#include "WilyConversions.h"
#include "WilySubsystem.h"

void UWilyMoveTo::Start_Implementation()
{
	const AAIController* Controller = GetAIController();
	Follower = Controller ? Controller->GetPathFollowingComponent() : nullptr;
	if (Follower.IsValid() && FindGoal().Type != EWilyType::Unset)
	{
		Follower->OnRequestFinished.AddUObject(this, &UWilyMoveTo::OnMoveFinished);
		RequestMove();
		return;
	}
	if (UWilySubsystem* Subsystem = UWilySubsystem::Find(this))
	{
		Subsystem->Report(WilyConvert::ToWily(GetAvatar()->GetName()) + ": to move, `" + WilyConvert::ToWily(Call.Action) + "` needs " +
			(Follower.IsValid() ? "a parameter that is a vec3 or an entity" : "an AI controller"));
	}
	Finish(false);
}

void UWilyMoveTo::Update_Implementation()
{
	RequestMove();
}

void UWilyMoveTo::Tick_Implementation(float)
{
	// A controller that is destroyed need not say that its move is over.
	if (!Follower.IsValid())
	{
		Finish(false);
	}
}

void UWilyMoveTo::Stop_Implementation(EWilyStopReason)
{
	if (!Follower.IsValid())
	{
		return;
	}
	Follower->OnRequestFinished.RemoveAll(this);
	if (MoveId.IsValid())
	{
		Follower->AbortMove(*this, FPathFollowingResultFlags::OwnerFinished, MoveId);
	}
}

FWilyValue UWilyMoveTo::FindGoal() const
{
	for (const FWilyField& Each : Call.Arguments)
	{
		const bool bIsNamed = GoalParameter.IsEmpty() || Each.Name.Equals(GoalParameter, ESearchCase::CaseSensitive);
		if (bIsNamed && (Each.Value.Type == EWilyType::Vector || Each.Value.Type == EWilyType::Entity))
		{
			return Each.Value;
		}
	}
	return FWilyValue();
}

void UWilyMoveTo::RequestMove()
{
	const FWilyValue Goal = FindGoal();
	AAIController* Controller = GetAIController();
	if (!Controller || (Goal.Type == EWilyType::Entity && !Goal.Actor))
	{
		Finish(false);
		return;
	}
	FAIMoveRequest Request = Goal.Actor ? FAIMoveRequest(Goal.Actor.Get()) : FAIMoveRequest(Goal.Vector);
	Request.SetAcceptanceRadius(AcceptanceRadius);
	Request.SetAllowPartialPath(bAllowPartialPath);
	Request.SetNavigationFilter(Controller->GetDefaultNavigationFilterClass());

	// A new request aborts the last, which is not the end of this action.
	MoveId = FAIRequestID::InvalidRequest;
	const FPathFollowingRequestResult Result = Controller->MoveTo(Request);
	if (Result.Code == EPathFollowingRequestResult::RequestSuccessful)
	{
		MoveId = Result.MoveId;
	}
	else
	{
		Finish(Result.Code == EPathFollowingRequestResult::AlreadyAtGoal);
	}
}

void UWilyMoveTo::OnMoveFinished(FAIRequestID Request, const FPathFollowingResult& Result)
{
	if (MoveId.IsValid() && Request.GetID() == MoveId.GetID())
	{
		MoveId = FAIRequestID::InvalidRequest;
		Finish(Result.IsSuccess());
	}
}
