package cluster

// DateFormat maps a date field. The first form is the one that rawjson writes: having
// no optional parts, it takes OpenSearch half as long to parse as the usual two that follow.
const DateFormat = "uuuu-MM-dd'T'HH:mm:ss.SSSX||strict_date_optional_time||epoch_millis"

// epochMillis is the format in which queries give their times.
const epochMillis = "epoch_millis"
