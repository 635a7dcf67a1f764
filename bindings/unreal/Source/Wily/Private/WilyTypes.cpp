#include "WilyTypes.h"

#include "WilyConversions.h"

static_assert(static_cast<int>(EWilyType::Vector) == WILY_TYPE_VEC3);
static_assert(static_cast<int>(EWilyStopReason::ParallelEnded) == WILY_STOP_PARALLEL_ENDED);
static_assert(static_cast<int>(EWilyHoldingState::Resting) == WILY_HOLDING_RESTING);

namespace WilyConvert
{
	template <class T, class U>
	static FWilyValue MakeValue(EWilyType Type, T FWilyValue::*Member, const U& Content)
	{
		FWilyValue Made;
		Made.Type = Type;
		Made.*Member = Content;
		return Made;
	}
}

FWilyValue UWilyValues::FromBool(bool bValue)
{
	return WilyConvert::MakeValue(EWilyType::Bool, &FWilyValue::bIsTrue, bValue);
}

FWilyValue UWilyValues::FromInt(int32 Value)
{
	return WilyConvert::MakeValue(EWilyType::Int, &FWilyValue::Integer, Value);
}

FWilyValue UWilyValues::FromFloat(double Value)
{
	return WilyConvert::MakeValue(EWilyType::Float, &FWilyValue::Number, static_cast<float>(Value));
}

FWilyValue UWilyValues::FromVector(FVector Value)
{
	return WilyConvert::MakeValue(EWilyType::Vector, &FWilyValue::Vector, Value);
}

FWilyValue UWilyValues::FromActor(AActor* Value)
{
	return Value ? WilyConvert::MakeValue(EWilyType::Entity, &FWilyValue::Actor, Value) : FWilyValue();
}

FWilyValue UWilyValues::FromEnum(const FString& Value)
{
	return WilyConvert::MakeValue(EWilyType::Enum, &FWilyValue::EnumName, Value);
}

FWilyValue UWilyValues::FromId(int32 Id)
{
	UE_CLOG(Id == 0, LogWily, Error, TEXT("An id is any number but zero"));
	return WilyConvert::MakeValue(EWilyType::Entity, &FWilyValue::Integer, Id);
}

FWilyValue UWilyValues::FindField(const TArray<FWilyField>& Fields, const FString& Name)
{
	for (const FWilyField& Field : Fields)
	{
		if (Field.Name.Equals(Name, ESearchCase::CaseSensitive))
		{
			return Field.Value;
		}
	}
	UE_LOG(LogWily, Error, TEXT("There is no argument or field `%s`"), *Name);
	return FWilyValue();
}
