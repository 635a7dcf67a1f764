#pragma once

#include <wily.hpp>

namespace WilyAssets
{
	/** Loads the project's assets, and logs each error and warning. To find no asset fails too, but is not logged. */
	wily::Result<wily::Library> Load();

	void LogLosses(const wily::Losses& Losses);
}
