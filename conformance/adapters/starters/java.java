// javac java.java && unpercent check --profile java -- java -cp . Starter
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.HexFormat;

class Starter {
  static String decode(String text) {
    // Replace the next line with a call of your decoder. (Alone, URLDecoder would take "%+1".)
    return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%zz"), UTF_8);
  }

  static String reply(byte[] input, String charset) {
    String text = new String(input, UTF_8);
    if (!charset.matches("-|utf-8") || !Arrays.equals(text.getBytes(UTF_8), input)) {
      return "unsupported";
    }
    try {
      return "ok\t" + HexFormat.of().formatHex(decode(text).getBytes(UTF_8));
    } catch (IllegalArgumentException rejection) {
      return "error";
    }
  }

  public static void main(String[] args) {
    System.out.print("ready\tmy-decoder\t1.0\n");
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line : (Iterable<String>) requests.lines()::iterator) {
      String[] fields = line.split("\t");
      byte[] input = HexFormat.of().parseHex(fields[1]);
      System.out.print(fields[0] + "\t" + reply(input, fields[2]) + "\n");
    }
  }
}
