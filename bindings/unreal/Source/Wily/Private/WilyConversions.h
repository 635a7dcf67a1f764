#pragma once

#include "CoreMinimal.h"
#include "WilyHost.h"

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

	/** Logs the cause of a failure. */
	template <class T>
	bool Succeeded(const wily::Result<T>& Result)
	{
		UE_CLOG(!Result.ok(), LogWily, Error, TEXT("%s"), *ToUnreal(Result.error().message));
		return Result.ok();
	}
}
