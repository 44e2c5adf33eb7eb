// Roslyn's parser, from the .NET SDK. The digest is of its tokens.
using System;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

for (string path; (path = Console.ReadLine()) != null; )
{
    var tree = CSharpSyntaxTree.ParseText(File.ReadAllText(path));
    var error = tree.GetDiagnostics().FirstOrDefault(found => found.Severity == DiagnosticSeverity.Error);
    var tokens = string.Join("\0", tree.GetRoot().DescendantTokens().Select(token => token.Text));
    var digest = Convert.ToHexString(SHA1.HashData(Encoding.UTF8.GetBytes(tokens)));
    Console.WriteLine(error == null ? $"ok {digest}" : $"error {error}");
}
