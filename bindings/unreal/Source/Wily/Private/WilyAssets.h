#pragma once

#include <wily.hpp>

namespace WilyAssets
{
	/** Loads the project's assets, and logs each error and warning. Gives nothing after an error, or with no asset. */
	std::optional<wily::Library> Load();

	void LogLosses(const wily::Losses& Losses);
}
