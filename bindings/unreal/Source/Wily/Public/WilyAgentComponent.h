#pragma once

#include "Components/ActorComponent.h"
#include "CoreMinimal.h"
#include "WilyHost.h"
#include "WilyAgentComponent.generated.h"

/** An argument's value. The type that the asset declares says which field counts. */
USTRUCT(BlueprintType)
struct WILY_API FWilyArgument
{
	GENERATED_BODY()

	/** A bool, an int or an enum's index. */
	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	int32 Integer = 0;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	float Number = 0;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	FVector Vector = FVector::ZeroVector;

	/** Null if the entity has left the world. */
	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	TObjectPtr<AActor> Actor = nullptr;
};

/** One run of an action. */
USTRUCT(BlueprintType)
struct WILY_API FWilyCall
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	int64 Ticket = 0;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	FName Action;

	/** By parameter. A stop has none. */
	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	TMap<FName, FWilyArgument> Arguments;
};

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FWilyCallSignature, const FWilyCall&, Call);

/** Makes its actor an agent or, with no brain, something that agents can sense. It acts only with authority. */
UCLASS(Blueprintable, ClassGroup = AI, meta = (BlueprintSpawnableComponent))
class WILY_API UWilyAgentComponent : public UActorComponent, public wily::unreal::Body
{
	GENERATED_BODY()

public:
	/** Names from the assets. They are strings because Wily tells cases apart, and FName does not. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Wily")
	FString Brain;

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Wily")
	FString Senses;

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Wily")
	FString Team;

	/** Begin the action, and call FinishAction when it ends. */
	UPROPERTY(BlueprintAssignable, Category = "Wily")
	FWilyCallSignature OnActionStarted;

	/** An action with `track: true` has new arguments. */
	UPROPERTY(BlueprintAssignable, Category = "Wily")
	FWilyCallSignature OnActionUpdated;

	/** Abandon the action. If it has a `slow_stop`, call AcknowledgeStop once it has stopped. */
	UPROPERTY(BlueprintAssignable, Category = "Wily")
	FWilyCallSignature OnActionStopped;

	UFUNCTION(BlueprintCallable, Category = "Wily")
	void FinishAction(int64 Ticket, bool bSucceeded);

	UFUNCTION(BlueprintCallable, Category = "Wily")
	void AcknowledgeStop(int64 Ticket);

	UFUNCTION(BlueprintCallable, Category = "Wily")
	void SetBool(const FString& Key, bool bValue) { Set(Key, bValue); }

	UFUNCTION(BlueprintCallable, Category = "Wily")
	void SetInt(const FString& Key, int32 Value) { Set(Key, Value); }

	UFUNCTION(BlueprintCallable, Category = "Wily")
	void SetFloat(const FString& Key, float Value) { Set(Key, Value); }

	UFUNCTION(BlueprintCallable, Category = "Wily")
	void SetVector(const FString& Key, FVector Value);

	/** An actor with no Wily component clears the key. */
	UFUNCTION(BlueprintCallable, Category = "Wily")
	void SetActor(const FString& Key, AActor* Value);

	/** Answers an asked bool key. For other types, override `answer` in C++. */
	UFUNCTION(BlueprintImplementableEvent, Category = "Wily")
	bool AnswerKey(const FString& Key);

	/** Answers a bool question. For other types, override `answer_question` in C++. */
	UFUNCTION(BlueprintImplementableEvent, Category = "Wily")
	bool AnswerQuestion(const FString& Key, const TMap<FName, FWilyArgument>& Arguments);

	void Set(const FString& Key, const wily::Value& Value);

	/** Zero for an actor that is not in a Wily world. */
	static WilyEntity EntityOf(const AActor* Actor);

protected:
	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

	virtual void read_pose(WilyVec3& Position, WilyVec3& Facing) const override;
	virtual void perform(WilyTicket Ticket, std::string_view Action, wily::Span<wily::unreal::Argument> Arguments, bool bIsUpdate) override;
	virtual void stop(WilyTicket Ticket, std::string_view Action) override;
	virtual bool can_see(const wily::unreal::Body& Target, WilyVec3 From, WilyVec3 To) const override;
	virtual wily::Value answer(std::string_view Key) override;
	virtual std::optional<wily::Value> answer_question(std::string_view Key, wily::Span<wily::unreal::Argument> Arguments) override;

private:
	wily::unreal::Host* GetHost() const;

	WilyEntity Entity = 0;
};
