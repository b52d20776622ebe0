package faultlens;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Notes, as javac parses each file, what other files can see of it. */
final class Skeletons implements TaskListener {
    /** A file's declarations without their bodies. While these stay the same, no other file needs compiling. */
    final Map<URI, String> declarations = new HashMap<>();

    final Map<URI, String> packages = new HashMap<>();

    /** The full names of each file's outermost classes. */
    final Map<URI, List<String>> classes = new HashMap<>();

    /** Whether a file that was seen before has come with other declarations. */
    boolean hasChanged;

    @Override
    public void finished(TaskEvent event) {
        if (event.getKind() != TaskEvent.Kind.PARSE) {
            return;
        }
        CompilationUnitTree unit = event.getCompilationUnit();
        URI file = unit.getSourceFile().toUri();
        String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
        StringBuilder text = new StringBuilder();
        List<String> names = new ArrayList<>();
        for (Tree type : unit.getTypeDecls()) {
            describe(type, text);
            if (type instanceof ClassTree) {
                names.add(prefix + ((ClassTree) type).getSimpleName());
            }
        }
        packages.put(file, prefix);
        classes.put(file, names);
        String before = declarations.put(file, text.toString());
        hasChanged |= before != null && !before.contentEquals(text);
    }

    private static void describe(Tree member, StringBuilder text) {
        if (member instanceof ClassTree) {
            text.append(((ClassTree) member).getSimpleName());
            ((ClassTree) member).getMembers().forEach(inner -> describe(inner, text));
        } else if (member instanceof MethodTree) {
            MethodTree method = (MethodTree) member;
            text.append(method.getReturnType()).append(method.getName()).append(method.getParameters());
        } else if (member instanceof VariableTree) {
            VariableTree field = (VariableTree) member;
            String value = String.valueOf(field.getInitializer());
            // A constant is copied into the classes that use it. What holds a block is no constant.
            text.append(field.getType()).append(field.getName()).append(value.contains("\n") ? "" : value);
        }
    }
}
