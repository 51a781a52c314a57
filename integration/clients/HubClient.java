import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Objects;

/**
 * Calls as a blocking hub does, with a thread for each request. The argument is "buffered" or "fixed-length".
 *
 * <p>Each line of input is a request, with tabs between: tag, method, URL, body, and any "Name:value" headers.
 * Each line of output is an answer: tag, status, Content-Type, Content-Length and body. If Java throws, the
 * status is 0 and the body is the exception.
 */
public class HubClient {
    private static final int PATIENCE_MILLIS = 60_000;

    public static void main(String[] arguments) throws IOException {
        boolean fixedLength = arguments[0].equals("fixed-length");
        PrintStream answers = new PrintStream(System.out, true, UTF_8);
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
            String[] request = line.split("\t", -1);
            new Thread(() -> answers.println(request[0] + "\t" + answer(request, fixedLength))).start();
        });
    }

    private static String answer(String[] request, boolean fixedLength) {
        try {
            return read(send(request, fixedLength));
        } catch (IOException | RuntimeException error) {
            return "0\t\t\t" + error;
        }
    }

    private static HttpURLConnection send(String[] request, boolean fixedLength) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) URI.create(request[2]).toURL().openConnection();
        connection.setRequestMethod(request[1]);
        connection.setReadTimeout(PATIENCE_MILLIS);
        // Buffered mode would follow a redirect, and so hide it.
        connection.setInstanceFollowRedirects(false);
        for (int index = 4; index < request.length; index++) {
            String[] header = request[index].split(":", 2);
            connection.setRequestProperty(header[0], header[1]);
        }
        byte[] body = request[3].getBytes(UTF_8);
        if (body.length > 0) {
            connection.setDoOutput(true);
            if (fixedLength) {
                connection.setFixedLengthStreamingMode(body.length);
            }
            try (OutputStream out = connection.getOutputStream()) {
                out.write(body);
            }
        }
        return connection;
    }

    private static String read(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            return String.join(
                    "\t",
                    String.valueOf(status),
                    Objects.toString(connection.getContentType(), ""),
                    Objects.toString(connection.getHeaderField("Content-Length"), ""),
                    in == null ? "" : new String(in.readAllBytes(), UTF_8).replace('\n', ' '));
        }
    }
}
