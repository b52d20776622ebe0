package faultlens;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Loads a program afresh, so that its static fields start as they would in a new process. */
final class Classes extends ClassLoader {
    private static final Map<String, byte[]> CODE = new ConcurrentHashMap<>();

    private final String folder;

    Classes(String folder) {
        super(Classes.class.getClassLoader());
        this.folder = folder;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        // Asking the parent first would cost an exception for each class of each run.
        Class<?> known = CODE.containsKey(name) ? findLoadedClass(name) : super.loadClass(name, resolve);
        return known == null ? findClass(name) : known;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!CODE.containsKey(name)) {
            try (InputStream file = new FileInputStream(folder + "/" + name.replace('.', '/') + ".class")) {
                CODE.put(name, file.readAllBytes());
            } catch (IOException missing) {
                throw new ClassNotFoundException(name, missing);
            }
        }
        byte[] code = CODE.get(name);
        return defineClass(name, code, 0, code.length);
    }
}
