import java.nio.file.Files;
import java.nio.file.Path;

class App {
    static final long STEPS = 1;

    static long checksum(long sum) {
        for (long i = 0; i < STEPS * 5000000; i++) sum = (sum * 31 + i) % 1000003;
        return sum;
    }

    public static void main(String[] arguments) throws Exception {
        System.exit(checksum(Files.readAllBytes(Path.of(arguments[0]))[0]) < 0 ? 1 : 0);
    }
}
