import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.flume.Event;
import org.apache.flume.event.EventBuilder;

/** Makes the search and click events of a shop's application. */
final class Clicks {
  private static final String BODY = """
      {"eventid":"%s","hostedmachinename":"web-%d","pageurl":"http://shop.example/search/%d",\
      "customerid":%d,"sessionid":"5e551011-0000-4000-8000-%012d","querystring":"mug %d","sortorder":"asc",\
      "pagenumber":%d,"totalhits":40,"hitsshown":10,"createdtimestampinmillis":%d,"clickeddocid":%s,\
      "favourite":null,"eventidsuffix":"0000c11c-0000-4000-8000-%012d",\
      "filters":[{"code":"colour","value":"Red"},{"code":"price_range","value":"5.0 - 15.0"}]}""";

  private Clicks() {}

  /** Every other event is a click on a product. */
  static Event event(String id, int number) {
    long now = System.currentTimeMillis();
    int customer = number % 500;
    boolean clicked = number % 2 == 1;
    String product = clicked ? "\"" + number % 97 + "\"" : "null";
    String body = BODY.formatted(
        id, number % 4, number % 5, customer, customer, number % 50, number % 3, now, product, number);

    Map<String, String> headers = new HashMap<>();
    headers.put("eventId", id);
    headers.put("timestamp", Long.toString(now));
    if (clicked) {
      headers.put("State", "VIEWED");
    }
    return EventBuilder.withBody(body, StandardCharsets.UTF_8, headers);
  }
}
