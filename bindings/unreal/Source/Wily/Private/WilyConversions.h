#pragma once

#include "CoreMinimal.h"
#include "Plain/WilyBody.h"

DECLARE_LOG_CATEGORY_EXTERN(LogWily, Log, All);

namespace WilyConvert
{
	inline WilyVec3 ToWily(const FVector& Vector)
	{
		return {static_cast<float>(Vector.X), static_cast<float>(Vector.Y), static_cast<float>(Vector.Z)};
	}

	inline std::string ToWily(const FString& Text) { return TCHAR_TO_UTF8(*Text); }
	inline FVector ToUnreal(WilyVec3 Vector) { return FVector(Vector.x, Vector.y, Vector.z); }
	inline FString ToUnreal(std::string_view Text) { return UTF8_TO_TCHAR(std::string(Text).c_str()); }

	/** In Blueprint, group zero is none. */
	inline WilyGroup ToGroup(int32 Number) { return Number ? wily_group_from(static_cast<uint32>(Number)) : 0; }
	inline int32 FromGroup(WilyGroup Id) { return static_cast<int32>(static_cast<uint32>(Id)); }

	inline TArray<uint8> ToArray(const std::vector<std::uint8_t>& Bytes)
	{
		return TArray<uint8>(Bytes.data(), static_cast<int32>(Bytes.size()));
	}

	inline wily::Bytes ToBytes(const TArray<uint8>& Bytes) { return {Bytes.GetData(), static_cast<std::size_t>(Bytes.Num())}; }

	/** Logs the cause of a failure, every time. What may fail in every frame goes through UWilySubsystem::Report. */
	template <class T>
	bool LogFailure(const wily::Result<T>& Result)
	{
		UE_CLOG(!Result.ok(), LogWily, Error, TEXT("%s"), *ToUnreal(Result.error().message));
		return Result.ok();
	}
}
