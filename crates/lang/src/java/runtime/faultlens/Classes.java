package faultlens;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Loads a program afresh, so that its static fields start as they would in a new process. */
final class Classes extends ClassLoader {
    private static final byte[] FOREIGN = {};
    private static final Map<String, byte[]> CODE = new ConcurrentHashMap<>();
    private static boolean keepsState;

    /** Where the program's own classes lie. All others are loaded once. */
    private final List<String> folders;

    /** Those that {@link #forNextRun} has not looked at yet. */
    private final Queue<Class<?>> unchecked = new ConcurrentLinkedQueue<>();

    Classes(List<String> folders) {
        super(Classes.class.getClassLoader());
        this.folders = folders;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!CODE.containsKey(name)) {
            CODE.put(name, name.startsWith("java.") || name.startsWith("faultlens.") ? FOREIGN : read(name));
        }
        byte[] code = CODE.get(name);
        if (code == FOREIGN) {
            return getParent().loadClass(name);
        }
        Class<?> known = findLoadedClass(name);
        if (known == null) {
            known = defineClass(name, code, 0, code.length);
            unchecked.add(known);
        }
        return known;
    }

    /** This one again if its classes keep no state, which spares loading and compiling them. */
    Classes forNextRun() {
        for (Class<?> type; !keepsState && (type = unchecked.poll()) != null; ) {
            keepsState = new String(CODE.get(type.getName()), StandardCharsets.ISO_8859_1).contains("<clinit>");
            try {
                for (Field field : type.getDeclaredFields()) {
                    keepsState |= Modifier.isStatic(field.getModifiers()) && !Modifier.isFinal(field.getModifiers());
                }
            } catch (LinkageError unknown) {
                keepsState = true;
            }
        }
        return keepsState ? new Classes(folders) : this;
    }

    private byte[] read(String name) throws ClassNotFoundException {
        for (String folder : folders) {
            File file = new File(folder, name.replace('.', '/') + ".class");
            if (file.isFile()) {
                try (InputStream bytes = new FileInputStream(file)) {
                    return bytes.readAllBytes();
                } catch (IOException unreadable) {
                    throw new ClassNotFoundException(name, unreadable);
                }
            }
        }
        return FOREIGN;
    }
}
