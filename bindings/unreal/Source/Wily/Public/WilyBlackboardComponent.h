#pragma once

#include "Components/ActorComponent.h"
#include "CoreMinimal.h"
#include "Plain/WilyBacklog.h"
#include "Plain/WilyHost.h"
#include "Plain/WilyKey.h"
#include "WilyTypes.h"
#include "WilyBlackboardComponent.generated.h"

class FWilyEntities;
class UWilySubsystem;

/**
 * Reads and writes the keys of a group and of the world, from any actor, such as the game state. A Wily Agent is one
 * of these too, and has its own keys besides. It acts only with authority.
 */
UCLASS(Blueprintable, ClassGroup = AI, meta = (BlueprintSpawnableComponent))
class WILY_API UWilyBlackboardComponent : public UActorComponent
{
	GENERATED_BODY()

public:
	/** Any number of your own. Zero is no group. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Wily")
	int32 Group = 0;

	UFUNCTION(BlueprintCallable, Category = "Wily")
	virtual void SetGroup(int32 NewGroup);

	UFUNCTION(BlueprintCallable, Category = "Wily|Keys")
	void SetValue(const FString& Key, const FWilyValue& Value);

	UFUNCTION(BlueprintCallable, Category = "Wily|Keys")
	void SetBool(const FString& Key, bool bValue) { SetValue(Key, UWilyValues::FromBool(bValue)); }

	UFUNCTION(BlueprintCallable, Category = "Wily|Keys")
	void SetInt(const FString& Key, int32 Value) { SetValue(Key, UWilyValues::FromInt(Value)); }

	UFUNCTION(BlueprintCallable, Category = "Wily|Keys")
	void SetFloat(const FString& Key, float Value) { SetValue(Key, UWilyValues::FromFloat(Value)); }

	UFUNCTION(BlueprintCallable, Category = "Wily|Keys")
	void SetEnum(const FString& Key, const FString& Value) { SetValue(Key, UWilyValues::FromEnum(Value)); }

	UFUNCTION(BlueprintCallable, Category = "Wily|Keys")
	void SetVector(const FString& Key, FVector Value) { SetValue(Key, UWilyValues::FromVector(Value)); }

	/** Any actor will do. None clears the key. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Keys")
	void SetActor(const FString& Key, AActor* Value) { SetValue(Key, UWilyValues::FromActor(Value)); }

	/** Makes a key unset, or a list empty. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Keys")
	void ClearKey(const FString& Key);

	UFUNCTION(BlueprintCallable, Category = "Wily|Keys")
	void FireTrigger(const FString& Key);

	/** Its Type tells a key that is unset from one that is zero. */
	UFUNCTION(BlueprintPure, Category = "Wily|Keys")
	FWilyValue GetValue(const FString& Key) { return Read(Key, EWilyType::Unset); }

	UFUNCTION(BlueprintPure, Category = "Wily|Keys")
	bool GetBool(const FString& Key) { return Read(Key, EWilyType::Bool).bIsTrue; }

	UFUNCTION(BlueprintPure, Category = "Wily|Keys")
	int32 GetInt(const FString& Key) { return Read(Key, EWilyType::Int).Integer; }

	UFUNCTION(BlueprintPure, Category = "Wily|Keys")
	float GetFloat(const FString& Key) { return Read(Key, EWilyType::Float).Number; }

	UFUNCTION(BlueprintPure, Category = "Wily|Keys")
	FString GetEnum(const FString& Key) { return Read(Key, EWilyType::Enum).EnumName; }

	UFUNCTION(BlueprintPure, Category = "Wily|Keys")
	FVector GetVector(const FString& Key) { return Read(Key, EWilyType::Vector).Vector; }

	UFUNCTION(BlueprintPure, Category = "Wily|Keys")
	AActor* GetActor(const FString& Key) { return Read(Key, EWilyType::Entity).Actor; }

	/** A candidate whose actor is gone is left out. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Lists")
	void SetList(const FString& Key, const TArray<FWilyCandidate>& Candidates);

	UFUNCTION(BlueprintCallable, Category = "Wily|Lists")
	TArray<FWilyCandidate> GetList(const FString& Key);

	/** Adds a candidate at the end, or replaces the one with its entity. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Lists")
	void PutCandidate(const FString& Key, const FWilyCandidate& Candidate);

	UFUNCTION(BlueprintCallable, Category = "Wily|Lists")
	void MoveCandidate(const FString& Key, const FWilyValue& Entity, FVector Position);

	UFUNCTION(BlueprintCallable, Category = "Wily|Lists")
	void SetCandidateField(const FString& Key, const FWilyValue& Entity, const FString& Field, const FWilyValue& Value);

	UFUNCTION(BlueprintCallable, Category = "Wily|Lists")
	void RemoveCandidate(const FString& Key, const FWilyValue& Entity);

	virtual void OnComponentDestroyed(bool bDestroyingHierarchy) override;
	virtual void BeginDestroy() override;

protected:
	using FHost = wily::unreal::Host;

	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

	/**
	 * Catches up with the game: its world, its pawn, its assets. Each call and each frame begins with this, so nothing
	 * depends on the order of the engine's events. Gives null while it has no place in a Wily world.
	 */
	FHost* Sync();
	/** The same, for a call that cannot wait. That there is no place is reported. */
	FHost* SyncToRead();
	/** Makes the call now, or once there is a place. See Backlog for the subject. */
	void Submit(const std::string& Subject, std::function<wily::Result<>(FHost&)> Call);
	/** Null outside a game, and without authority. */
	FWilyEntities* FindEntities();
	void Report(const std::string& Message) const;

	template <class T>
	bool Succeeded(const wily::Result<T>& Result) const
	{
		if (!Result.ok())
		{
			Report(Result.error().message);
		}
		return Result.ok();
	}

	virtual void TakePlace(FHost&) {}
	virtual void LeavePlace(FHost&) {}
	/** Zero while it has no place. */
	virtual WilyOwner GetKeyOwner(const FHost& Host) const;

	/** The subsystem that lists it. */
	TWeakObjectPtr<UWilySubsystem> Home;
	bool bIsInPlay = false;

private:
	friend class UWilySubsystem;

	void ChangeHome(UWilySubsystem* NewHome);
	void Retire();
	/** `Part` says how much of the key the call replaces. */
	void Write(const FString& Key, const std::string& Part, std::function<wily::Result<>(wily::unreal::Key)> Call);
	FWilyValue Read(const FString& Key, EWilyType Type);
	std::optional<wily::unreal::Key> FindKey(const FString& Key);
	wily::Result<WilyKeyInfo> FindKeyInfo(const FHost& Host, const std::string& Name) const;
	WilyEntity FindCandidate(const FString& Key, const FWilyValue& Entity);
	void ReportNoEntity(const FString& Key) const;

	wily::unreal::Backlog Backlog;
	int32 GroupOfLastWrite = 0;
	bool bIsRetired = false;
	/** Stopping an action reaches Blueprint, which may call back. */
	bool bIsChangingPlace = false;
};
