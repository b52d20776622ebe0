import java.io.*;

class Deep implements Runnable {
    int depth(int n) {
        return n == 0 ? 0 : 1 + depth(n - 1); // @runs 3001
    }

    public void run() {
        try (PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out))) {
            BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
            out.println(depth(Integer.parseInt(in.readLine())));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    public static void main(String[] args) {
        new Thread(null, new Deep(), "deep", 1 << 26).start();
    }
}
