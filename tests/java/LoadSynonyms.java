import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;

/** With ANALYSER FILE, prints how many phrases Lucene loads. With nothing, its stop words. */
public class LoadSynonyms {
    public static void main(String[] arguments) throws Exception {
        if (arguments.length == 0) {
            for (Object word : EnglishAnalyzer.getDefaultStopSet()) System.out.println((char[]) word);
            return;
        }
        Analyzer analyser = arguments[0].equals("english") ? new EnglishAnalyzer() : new StandardAnalyzer();
        SolrSynonymParser parser = new SolrSynonymParser(true, true, analyser);
        parser.parse(Files.newBufferedReader(Path.of(arguments[1])));
        System.out.println(parser.build().words.size());
    }
}
