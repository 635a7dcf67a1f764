// `ListApi ASSEMBLY` prints each type and member that a game can use, one to a line.

using System;
using System.Linq;
using System.Reflection;

static class ListApi
{
    const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance |
        BindingFlags.Static | BindingFlags.DeclaredOnly;

    static string Name(Type type) => type.IsGenericType
        ? $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(Name))}>"
        : type.Name;

    static string Word(bool applies, string word) => applies ? " " + word : "";

    static string Describe(ParameterInfo parameter) =>
        $"{Name(parameter.ParameterType)} {parameter.Name}{Word(parameter.IsOptional, "optional")}";

    static void Main(string[] words)
    {
        foreach (Type type in Assembly.LoadFrom(words[0]).GetExportedTypes())
        {
            // A subclass must implement every abstract method, so one more is a change.
            var required = type.GetMethods(Declared).Where(method => method.IsAbstract).Select(method => method.Name);
            string demands = string.Concat(required.OrderBy(name => name).Select(name => " requires " + name));
            Console.WriteLine($"{type.Name}: {Name(type.BaseType)}{Word(type.IsSealed, "sealed")}{demands}");
            foreach (FieldInfo field in type.GetFields(Declared).Where(field => field.IsPublic))
                Console.WriteLine($"{type.Name}.{field.Name}: {Name(field.FieldType)}{Word(field.IsStatic, "static")}");
            foreach (MethodBase method in type.GetMembers(Declared).OfType<MethodBase>())
            {
                if (!method.IsPublic && !method.IsFamily) continue;
                string parameters = string.Join(", ", method.GetParameters().Select(Describe));
                string result = Name((method as MethodInfo)?.ReturnType ?? type);
                string manner = Word(method.IsStatic, "static") + Word(method.IsVirtual && !method.IsFinal, "virtual");
                Console.WriteLine($"{type.Name}.{method.Name}({parameters}): {result}{manner}");
            }
        }
    }
}
