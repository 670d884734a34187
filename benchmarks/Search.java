import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.analysis.synonym.SynonymGraphFilter;
import org.apache.lucene.analysis.synonym.SynonymMap;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;

/**
 * With ANALYSER QUERIES INDEXES FILE..., prints a line for each synonyms file and index: the number
 * of each query's best text by BM25, or -1. A line of INDEXES has one index's texts, split by tabs.
 */
public class Search {
    public static void main(String[] arguments) throws Exception {
        boolean stems = arguments[0].equals("stemmed");
        List<IndexSearcher> indexes = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of(arguments[2]))) {
            indexes.add(index(line.split("\t"), analyser(stems, null)));
        }
        for (int k = 3; k < arguments.length; k++) {
            SolrSynonymParser parser = new SolrSynonymParser(true, true, analyser(stems, null));
            parser.parse(Files.newBufferedReader(Path.of(arguments[k])));
            QueryBuilder builder = new QueryBuilder(analyser(stems, parser.build()));
            builder.setAutoGenerateMultiTermSynonymsPhraseQuery(true); // as Elasticsearch does
            List<Query> queries = new ArrayList<>();
            for (String text : Files.readAllLines(Path.of(arguments[1]))) {
                queries.add(builder.createBooleanQuery("text", text));
            }
            for (IndexSearcher index : indexes) {
                StringBuilder line = new StringBuilder();
                for (Query query : queries) {
                    ScoreDoc[] best = query == null ? new ScoreDoc[0] : index.search(query, 1).scoreDocs;
                    line.append(best.length > 0 ? best[0].doc : -1).append(' ');
                }
                System.out.println(line);
            }
        }
    }

    static IndexSearcher index(String[] texts, Analyzer analyser) throws Exception {
        ByteBuffersDirectory folder = new ByteBuffersDirectory();
        try (IndexWriter writer = new IndexWriter(folder, new IndexWriterConfig(analyser))) {
            for (String text : texts) {
                writer.addDocument(List.of(new TextField("text", text, Field.Store.NO)));
            }
        }
        return new IndexSearcher(DirectoryReader.open(folder));
    }

    static Analyzer analyser(boolean stems, SynonymMap synonyms) {
        return new Analyzer() {
            @Override
            protected TokenStreamComponents createComponents(String field) {
                Tokenizer words = new StandardTokenizer();
                TokenStream tokens = new LowerCaseFilter(words);
                if (stems) tokens = new PorterStemFilter(tokens);
                if (synonyms != null && synonyms.fst != null) {
                    tokens = new SynonymGraphFilter(tokens, synonyms, false);
                }
                return new TokenStreamComponents(words, tokens);
            }
        };
    }
}
