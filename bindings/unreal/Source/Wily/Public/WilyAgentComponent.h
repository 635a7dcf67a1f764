#pragma once

#include "CoreMinimal.h"
#include "Templates/SubclassOf.h"
#include "WilyAction.h"
#include "WilyBlackboardComponent.h"
#include "WilyAgentComponent.generated.h"

/** Which class performs one of the assets' actions. */
USTRUCT(BlueprintType)
struct WILY_API FWilyActionClass
{
	GENERATED_BODY()

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Wily")
	FString Action;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Wily")
	TSubclassOf<UWilyAction> PerformedBy;
};

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FWilyCallSignature, const FWilyCall&, Call);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FWilyQuerySignature, const FWilyQuery&, Query);

/**
 * Makes its actor an agent or, with no brain, something that agents can sense. On a controller it does so for each
 * pawn that is possessed. While it is deactivated it keeps its keys, but does nothing and is not sensed.
 */
UCLASS(Blueprintable, ClassGroup = AI, meta = (BlueprintSpawnableComponent))
class WILY_API UWilyAgentComponent : public UWilyBlackboardComponent, public wily::unreal::Body
{
	GENERATED_BODY()

public:
	UWilyAgentComponent();

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Wily")
	FString Brain;

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Wily")
	FString Senses;

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Wily")
	FString Team;

	/** An action that has no class here goes to OnActionStarted. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Wily", meta = (TitleProperty = "Action"))
	TArray<FWilyActionClass> Actions;

	/** Begin the action, and call FinishAction when it ends. */
	UPROPERTY(BlueprintAssignable, Category = "Wily")
	FWilyCallSignature OnActionStarted;

	/** An action with `track: true` has new arguments. */
	UPROPERTY(BlueprintAssignable, Category = "Wily")
	FWilyCallSignature OnActionUpdated;

	/** Abandon the action. If it has a `slow_stop`, call AcknowledgeStop once it has stopped. */
	UPROPERTY(BlueprintAssignable, Category = "Wily")
	FWilyCallSignature OnActionStopped;

	/** Call AnswerQuery, now or later. While this is bound it gets every asked key and question. */
	UPROPERTY(BlueprintAssignable, Category = "Wily")
	FWilyQuerySignature OnAsked;

	UFUNCTION(BlueprintCallable, Category = "Wily|Actions")
	void FinishAction(int64 Ticket, bool bSucceeded);

	UFUNCTION(BlueprintCallable, Category = "Wily|Actions")
	void AcknowledgeStop(int64 Ticket);

	UFUNCTION(BlueprintCallable, Category = "Wily|Actions")
	TArray<FWilyCall> GetRunningActions();

	/** A disabled action is stopped, and is neither chosen nor planned with. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Actions")
	void SetActionEnabled(const FString& Action, bool bEnabled);

	UFUNCTION(BlueprintPure, Category = "Wily|Actions")
	bool IsActionEnabled(const FString& Action);

	UFUNCTION(BlueprintCallable, Category = "Wily|Keys")
	void AnswerQuery(const FWilyQuery& Query, const FWilyValue& Value);

	/** Answers an asked bool key at once, unless OnAsked is bound. */
	UFUNCTION(BlueprintNativeEvent, Category = "Wily|Keys")
	bool AnswerKey(const FString& Key);

	/** Starts it afresh on that brain. It keeps its keys. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Brain")
	void SetBrain(const FString& NewBrain);

	/** Sets its brain aside and runs another, until EndOverride. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Brain")
	void OverrideBrain(const FString& OtherBrain);

	UFUNCTION(BlueprintCallable, Category = "Wily|Brain")
	void EndOverride();

	/** While it is paused it does not think, and its timers stand still. Its actions go on. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Brain")
	void SetPaused(bool bPaused);

	UFUNCTION(BlueprintCallable, Category = "Wily|Brain")
	void SetThinkInterval(float Seconds);

	/** Hands it the names of some of a GOAP domain's actions, for one of that domain's goals. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Brain")
	void GivePlan(const FString& Domain, const FString& Goal, const TArray<FString>& Steps);

	UFUNCTION(BlueprintCallable, Category = "Wily|Senses")
	void SetSenses(const FString& NewSenses);

	UFUNCTION(BlueprintCallable, Category = "Wily|Senses")
	void SetTeam(const FString& NewTeam);

	/** Hides it from sight, and from no other sense. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Senses")
	void SetVisibleToSight(bool bVisible);

	UFUNCTION(BlueprintCallable, Category = "Wily|Senses")
	void Forget(AActor* Other);

	UFUNCTION(BlueprintCallable, Category = "Wily|Senses")
	TArray<FWilyPerceived> GetPerceived();

	/** The actor that it moves: its owner, or its owner's pawn. */
	UFUNCTION(BlueprintPure, Category = "Wily")
	AActor* GetAvatar() const;

	/** What the actor's Wily world calls it, until the next restore. Zero outside a game. */
	static WilyEntity EntityOf(const AActor* Actor);

	virtual void SetGroup(int32 NewGroup) override;
	virtual void Activate(bool bReset = false) override;
	virtual void Deactivate() override;

protected:
	virtual void TakePlace(FHost& Host) override;
	virtual void LeavePlace(FHost& Host) override;
	virtual WilyOwner GetKeyOwner(const FHost& Host) const override;

	// Body, in WilyAgentBody.cpp.

	virtual void recast(const wily::unreal::Role& NewRole) override;
	virtual void read_pose(WilyVec3& Position, WilyVec3& Facing) const override;
	virtual WilyVec3 eye_offset() const override;
	virtual bool can_see(const wily::unreal::Body& Target, WilyVec3 From, WilyVec3 To) const override;
	virtual bool can_see_entity(WilyEntity Target, WilyVec3 From, WilyVec3 To) const override;
	virtual bool start(const wily::unreal::Run& Run) override;
	virtual void retarget(const wily::unreal::Run& Run) override;
	virtual void shift(const wily::unreal::Run& Run) override;
	virtual void advance(wily::unreal::Serial Ticket, double Seconds) override;
	virtual void stop(const wily::unreal::Run& Run, WilyStopReason Reason) override;
	virtual bool wind_down(wily::unreal::Serial Ticket) override;
	virtual void release(wily::unreal::Serial Ticket) override;
	virtual bool take_query(const wily::unreal::Query& Query) override;
	virtual wily::Value answer(std::string_view Key) override;

private:
	wily::unreal::Role GetCastRole() const;
	void ChangeRole(const std::function<void(wily::unreal::Role&)>& Change);
	/** As Submit, for a call that needs a brain. */
	void SubmitToAgent(const std::string& Subject, std::function<wily::Result<>(wily::World&, WilyAgent)> Call);
	/** The host that it has joined, with no Sync. */
	FHost* GetJoinedHost() const;
	FWilyCall ToCall(const wily::unreal::Run& Run) const;
	UWilyAction* FindPerformer(int64 Ticket) const;

	/** The actor for which it has joined. */
	TWeakObjectPtr<AActor> JoinedAvatar;
	bool bWasInPlay = false;

	/** One for each run of an action that has a class. */
	UPROPERTY(Transient)
	TArray<TObjectPtr<UWilyAction>> Performers;
};
