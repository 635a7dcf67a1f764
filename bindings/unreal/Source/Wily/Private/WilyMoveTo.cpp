#include "WilyMoveTo.h"

#include "AIController.h"
#include "WilyConversions.h"
#include "WilySubsystem.h"

void UWilyMoveTo::Start_Implementation()
{
	const AAIController* Controller = GetAIController();
	Follower = Controller ? Controller->GetPathFollowingComponent() : nullptr;
	if (!Follower.IsValid())
	{
		return FailForLackOf("an AI controller");
	}
	if (FindGoal().Type == EWilyType::Unset)
	{
		const std::string Name = GoalParameter.IsEmpty() ? "" : " `" + WilyConvert::ToWily(GoalParameter) + "`";
		return FailForLackOf("a parameter" + Name + " that is a vec3 or an entity");
	}
	Follower->OnRequestFinished.AddUObject(this, &UWilyMoveTo::OnMoveFinished);
	RequestMove();
}

void UWilyMoveTo::FailForLackOf(const std::string& Need)
{
	if (UWilySubsystem* Subsystem = UWilySubsystem::Find(this))
	{
		Subsystem->Report(WilyConvert::ToWily(GetAvatar()->GetName()) + ": to move, `" + WilyConvert::ToWily(Call.Action) + "` needs " + Need);
	}
	Finish(false);
}

void UWilyMoveTo::Update_Implementation()
{
	RequestMove();
}

void UWilyMoveTo::Tick_Implementation(float)
{
	// A controller that is destroyed, or takes another pawn, need not say that its move is over.
	const AAIController* Controller = GetAIController();
	const bool bIsLed = Follower.IsValid() && Controller && Controller->GetPathFollowingComponent() == Follower.Get();
	// The agent has one frame in which to track another goal.
	if (!bIsLed || (HasLostGoal() && std::exchange(bHadLostGoal, true)))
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

bool UWilyMoveTo::HasLostGoal() const
{
	return FindGoal().Type == EWilyType::Entity && !GoalActor.IsValid();
}

void UWilyMoveTo::RequestMove()
{
	const FWilyValue Goal = FindGoal();
	if (Goal.Integer)
	{
		return FailForLackOf("an actor, and not an id");
	}
	GoalActor = Goal.Actor.Get();
	bHadLostGoal = false;
	AAIController* Controller = GetAIController();
	if (!Controller || HasLostGoal())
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
		// The follower walks on to where a destroyed actor was, and calls that success.
		Finish(Result.IsSuccess() && !HasLostGoal());
	}
}
