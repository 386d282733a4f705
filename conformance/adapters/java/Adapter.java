import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.HexFormat;

/** Adapter for java.net.URLDecoder. */
final class Adapter {
  private static final HexFormat HEX = HexFormat.of();

  private static String reply(byte[] input, String charset) {
    String text = new String(input, UTF_8);
    boolean faithful = Arrays.equals(text.getBytes(UTF_8), input);
    if (!faithful || !(charset.equals("-") || charset.equals("utf-8"))) {
      return "unsupported";
    }
    try {
      // Decoding UTF-8 never makes a lone surrogate, so getBytes loses nothing.
      return "ok\t" + HEX.formatHex(URLDecoder.decode(text, UTF_8).getBytes(UTF_8));
    } catch (IllegalArgumentException error) {
      // The message quotes the input, which may hold a line break.
      return "error\t" + error.getMessage().replaceAll("[^ -~]", "?");
    }
  }

  private static void send(String line) {
    System.out.print(line + "\n");
    System.out.flush();
  }

  public static void main(String[] args) throws IOException {
    send("ready\tJava URLDecoder\t" + System.getProperty("java.version"));
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = requests.readLine()) != null;) {
      String[] fields = line.split("\t");
      send(fields[0] + "\t" + reply(HEX.parseHex(fields[1]), fields[2]));
    }
  }
}
