using System;
using System.Collections.Generic;
using static Wily.Native;

namespace Wily
{
    /// <summary>One error or warning of a load.</summary>
    public sealed class Diagnostic
    {
        internal Diagnostic(WilyDiagnostic from)
        {
            File = from.File.ToString();
            Line = (int)from.Line;
            Column = (int)from.Column;
            Message = from.Message.ToString();
            Suggestion = from.Suggestion.ToString();
            Severity = from.Severity;
            Report = from.Report.ToString();
        }

        public string File { get; }
        /// <summary>From 1. Zero if it is about the whole file.</summary>
        public int Line { get; }
        public int Column { get; }
        public string Message { get; }
        /// <summary>The nearest valid spelling of an unknown word, or empty.</summary>
        public string Suggestion { get; }
        public WilySeverity Severity { get; }
        /// <summary>All of it, as a compiler would print it.</summary>
        public string Report { get; }

        public override string ToString() => Report;
    }

    /// <summary>The assets have mistakes.</summary>
    public sealed class LoadException : WilyException
    {
        internal LoadException(Diagnostic[] errors) : base(WilyStatus.InvalidAsset, string.Join<Diagnostic>("\n", errors))
        {
            Errors = errors;
        }

        public IReadOnlyList<Diagnostic> Errors { get; }
    }

    /// <summary>A list's field or a question's parameter: a copy of a <see cref="WilyFieldInfo"/>.</summary>
    public sealed unsafe class FieldDeclaration
    {
        FieldDeclaration(WilyFieldInfo from)
        {
            Name = from.Name.ToString();
            Type = from.Type;
            Values = Buffers.Collect(from.ValueCount, place => from.Values[place].ToString());
        }

        public string Name { get; }
        public WilyValueType Type { get; }
        /// <summary>An enum's values, by number.</summary>
        public IReadOnlyList<string> Values { get; }

        internal static FieldDeclaration[] Copy(WilyFieldInfo* fields, UIntPtr count) =>
            Buffers.Collect(count, place => new FieldDeclaration(fields[place]));
    }

    /// <summary>The names in a library. A look-up that fails suggests the nearest spelling.</summary>
    public unsafe class LibraryView
    {
        delegate WilyStatus FindCall<T>(WilyLibraryHandle library, WilyText name, out T id);

        internal LibraryView(WilyLibraryHandle handle) { Handle = handle; }

        /// <summary>For the calls of <see cref="Native"/>.</summary>
        public WilyLibraryHandle Handle { get; }

        public WilyKey Key(string name) => Find<WilyKey>(wily_library_find_key, name);
        public WilyAction Action(string name) => Find<WilyAction>(wily_library_find_action, name);
        public WilyBrain Brain(string name) => Find<WilyBrain>(wily_library_find_brain, name);
        public WilyTeam Team(string name) => Find<WilyTeam>(wily_library_find_team, name);
        public WilySenses Senses(string name) => Find<WilySenses>(wily_library_find_senses, name);

        public WilyValue EnumValue(WilyKey key, string name) =>
            Find((WilyLibraryHandle library, WilyText text, out WilyValue value) =>
                wily_library_find_enum_value(library, key, text, out value), name);

        public string NameOf(WilyKey key) => NameOf((ulong)key);
        public string NameOf(WilyAction action) => NameOf((ulong)action);
        public string NameOf(WilyBrain brain) => NameOf((ulong)brain);

        /// <summary>Every action, in the order declared.</summary>
        public WilyAction[] Actions() =>
            List(contents => Buffers.Collect(contents.ActionCount, place => contents.Actions[place].Action));

        /// <summary>Every key, in the order declared.</summary>
        public WilyKey[] Keys() =>
            List(contents => Buffers.Collect(contents.KeyCount, place => contents.Keys[place].Key));

        /// <summary>Whether the world asks the game for the key.</summary>
        public bool IsAsked(WilyKey key)
        {
            wily_library_get_key(Handle, key, out WilyKeyInfo info).OrThrow();
            return info.IsAsked;
        }

        /// <summary>A list's fields, in the order of a candidate's. Any other key has none.</summary>
        public FieldDeclaration[] Fields(WilyKey key)
        {
            using (Handle.Hold())
            {
                wily_library_get_key(Handle, key, out WilyKeyInfo info).OrThrow();
                return FieldDeclaration.Copy(info.Fields, info.FieldCount);
            }
        }

        /// <summary>A question's parameters, in the order of its arguments. Any other key has none.</summary>
        public FieldDeclaration[] Parameters(WilyKey key)
        {
            using (Handle.Hold())
            {
                wily_library_get_parameters(Handle, key, out WilyParameters parameters).OrThrow();
                return FieldDeclaration.Copy(parameters.Items, parameters.Count);
            }
        }

        /// <summary>Whether the action's Stops must be acknowledged. False if a reload has removed it.</summary>
        public bool StopsSlowly(WilyAction action) =>
            wily_library_get_action(Handle, action, out WilyActionInfo info) == WilyStatus.Ok && info.StopsSlowly;

        string NameOf(ulong id) => Buffers.CopyText(
            (void* buffer, UIntPtr capacity, out UIntPtr length) =>
                wily_library_copy_name(Handle, id, (byte*)buffer, capacity, out length));

        T Find<T>(FindCall<T> call, string name)
        {
            using (var texts = new TextScope())
            {
                call(Handle, texts.Add(name), out T id).OrThrow();
                return id;
            }
        }

        T[] List<T>(Func<WilyLibraryContents, T[]> copy)
        {
            using (Handle.Hold())
            {
                wily_library_get_contents(Handle, out WilyLibraryContents contents).OrThrow();
                return copy(contents);
            }
        }
    }

    /// <summary>Keys, actions and brains, checked and compiled. What is made from it may outlive it.</summary>
    public sealed unsafe class Library : LibraryView, IDisposable
    {
        delegate WilyStatus LoadCall(TextScope texts, out WilyLibraryHandle library, out WilyDiagnosticsHandle diagnostics);

        Library(WilyLibraryHandle handle, Diagnostic[] warnings) : base(handle) { Warnings = warnings; }

        /// <summary>What loads, but probably does not do what its author meant.</summary>
        public IReadOnlyList<Diagnostic> Warnings { get; }

        /// <summary>Loads one asset, in YAML or JSON. Errors call it <paramref name="name"/>.</summary>
        public static Library FromText(string text, string name = "asset") => Load(new[] { name }, new[] { text });

        /// <summary>Loads several assets as one library.</summary>
        public static Library Load(string[] names, string[] assets) =>
            LoadWith((TextScope texts, out WilyLibraryHandle library, out WilyDiagnosticsHandle diagnostics) =>
            {
                UIntPtr count = Buffers.Count(names, assets, null);
                WilySource[] sources = Buffers.Collect(count, place =>
                    new WilySource { Name = texts.Add(names[place]), Text = texts.Add(assets[place]) });
                fixed (WilySource* first = sources)
                    return wily_library_load(first, count, out library, out diagnostics);
            });

        public static Library FromFiles(params string[] paths) =>
            LoadWith((TextScope texts, out WilyLibraryHandle library, out WilyDiagnosticsHandle diagnostics) =>
            {
                fixed (WilyText* first = texts.Add(paths))
                    return wily_library_load_files(first, (UIntPtr)paths.Length, out library, out diagnostics);
            });

        /// <summary>False for a scene or a script. A file with a mistake counts as an asset, so that loading reports it.</summary>
        public static bool IsAsset(string text)
        {
            using (var texts = new TextScope())
            {
                var source = new WilySource { Name = texts.Add("asset"), Text = texts.Add(text) };
                wily_source_is_asset(&source, out WilyBool isAsset).OrThrow();
                return isAsset;
            }
        }

        public void Dispose() => Handle.Dispose();

        static Library LoadWith(LoadCall call)
        {
            wily_version_check(WILY_VERSION).OrThrow();
            using (var texts = new TextScope())
            {
                WilyStatus status = call(texts, out WilyLibraryHandle library, out WilyDiagnosticsHandle diagnostics);
                using (diagnostics)
                {
                    if (diagnostics.IsInvalid) status.OrThrow();
                    wily_diagnostics_get_list(diagnostics, out WilyDiagnosticList list).OrThrow();
                    Diagnostic[] found = Copy(list);
                    if (status != WilyStatus.Ok) throw new LoadException(found);
                    return new Library(library, found);
                }
            }
        }

        static Diagnostic[] Copy(WilyDiagnosticList list) =>
            Buffers.Collect(list.Count, place => new Diagnostic(list.Items[place]));
    }
}
