// javac's parser. The digest is of the tree as javac prints it, without doc comments.
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import java.nio.charset.StandardCharsets;
import java.util.Scanner;
import javax.tools.*;

class Parse {
    public static void main(String[] arguments) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        for (Scanner paths = new Scanner(System.in); paths.hasNextLine(); ) {
            DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
            var sources = files.getJavaFileObjects(paths.nextLine());
            JavacTask task = (JavacTask) compiler.getTask(null, files, found, null, null, sources);
            CompilationUnitTree unit = task.parse().iterator().next();
            StringBuilder printed = new StringBuilder(unit.getImports().toString());
            for (Tree type : unit.getTypeDecls()) printed.append(type);
            System.out.println(found.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(diagnostic -> "error " + diagnostic.getCode() + " on line " + diagnostic.getLineNumber())
                .findFirst()
                .orElse("ok " + printed.toString().hashCode()));
        }
    }
}
